import base64
import json
from typing import Any

import gymnasium
import numpy as np
import pandas as pd
import program
import pytest
from helpers import BODY, ctrl_c_once, waves

import deme.gym
from deme.gym import count_weights, evaluate

BODIES = [BODY, [[3]], [[4, 4], [2, 3], [1, 3]]]
BRAINS = ["waves", "central", "modular", "posture"]


def random_weights(task, bodies, brain, **arguments):
    random = np.random.default_rng(1)
    return [random.normal(size=count_weights(task, body, brain, **arguments)) for body in bodies]


@pytest.mark.parametrize("task", ["Walker-v0", "Catcher-v0"])
def test_actions_score_as_in_the_command_and_the_environment(task):
    actions = [waves(body, steps) for body, steps in zip(BODIES, (30, 600, 1), strict=True)]
    scores = evaluate(task, BODIES, actions, seed=7, threads=2)
    assert scores.dtype == np.float64
    for body, table, score in zip(BODIES, actions, scores, strict=True):
        np.save("body.npy", body)
        np.save("actions.npy", table)
        keys = ("--set", f"evolution.task={task}", "--set", "seed=7", "--actions", "actions.npy")
        said = program.run_json("evaluate", "body.npy", *keys)
        assert score == pytest.approx(said["fitness"], rel=1e-6)
        env = gymnasium.make(f"deme/{task}", body=body)
        env.reset(seed=7)
        assert score == np.cumsum([env.step(row)[1] for row in table[: said["steps"]]])[-1]


@pytest.mark.parametrize("brain", BRAINS)
def test_a_champions_weights_score_as_in_its_search(brain):
    units: dict[str, Any] = {"hidden_units": 3} if brain in ("central", "modular") else {}
    search = {"task": "Walker-v0", "brain": brain, "width": 3, "height": 3} | units
    results = deme.run({"evolution": search | {"population": 4, "generations": 1}}, "out")
    file = results.folder / "champions/c0-r0-best.json"
    champion = json.loads(file.read_text())
    body, weights = champion["body"], champion["brain"]["weights"]
    assert count_weights("Walker-v0", body, brain, **units) == len(weights)
    (score,) = evaluate("Walker-v0", body, brain=brain, weights=weights, **units)
    assert score == pytest.approx(results.runs.selected_fitness[0], rel=1e-6)
    runs = deme.run({"episode": {"task": "Walker-v0", "creature": file}}).runs
    assert runs[["score", "steps", "ended"]].values.tolist() == [[score, 500, 0]]


def test_rules_decide_the_score_and_the_senses():
    actions = waves(BODY)[:40]
    effort = np.abs(np.clip(actions, 0.6, 1.6) - 1).mean(axis=1).sum()
    for table in (actions, actions[:, None, :], actions[:, :, None]):
        assert evaluate("Walker-v0", BODY, table, rules={"reward": "effort"}) == pytest.approx(
            [effort]
        )
    rules = {"steps": 7, "reward": "1", "senses": ["velocity", "floor"]}
    weights = np.zeros(count_weights("Walker-v0", BODY, "central", rules=rules))
    assert len(weights) > count_weights("Walker-v0", BODY, "central")
    assert evaluate("Walker-v0", BODY, brain="central", weights=weights, rules=rules) == [7]
    with pytest.raises(deme.InputError, match="division by zero at step 3"):
        evaluate("Walker-v0", BODY, actions, rules={"reward": "1 / (step - 3)"})


def test_arguments_without_an_effect_are_refused():
    idle: dict[str, Any] = {"brain": "central", "hidden_units": 3, "progress": True}
    for key, value in idle.items():
        with pytest.raises(deme.InputError, match=f"{key}: has no effect"):
            evaluate("Walker-v0", BODY, waves(BODY), **{key: value})
    with pytest.raises(deme.InputError, match="no network"):
        count_weights("Walker-v0", BODY, "posture", hidden_units=3)


def test_one_item_is_shared_by_all():
    tables = np.array([waves(BODY, phase=phase) for phase in (0, 1)])
    expected = evaluate("Walker-v0", [BODY, BODY], list(tables))
    assert expected[0] != expected[1]
    np.testing.assert_equal(evaluate("Walker-v0", BODY, tables), expected)
    np.testing.assert_equal(
        evaluate("Walker-v0", [BODY] * 3, tables[0].tolist()), expected[[0] * 3]
    )
    assert evaluate("Walker-v0", [], []).shape == (0,)


def test_an_experiment_takes_actions_from_a_file_and_its_folder_verifies():
    np.save("actions.npy", waves(BODY))
    episode = {"task": "Catcher-v0", "body": BODY, "actions": "actions.npy"}
    results = deme.run({"replicates": 5, "episode": episode}, "out")
    assert results.runs.score[0] == evaluate("Catcher-v0", BODY, waves(BODY))[0]
    assert results.runs.score.nunique() > 1
    assert (
        deme.run({"replicates": 5, "episode": episode | {"actions": waves(BODY)}}).digest
        == results.digest
    )
    program.run("verify", "out")
    for keys, message in [
        ({"actions": None}, "^episode: needs either"),
        ({"actions": [[1, 1]]}, "^episode.actions: a row has 2 actions"),
        ({"actions": [[1] * 4, [1]]}, "^episode.actions: .*one length"),
        ({"actions": {"columns": 4, "base64": "AAAA"}}, "^episode.actions.base64: "),
        ({"task": "Hurdler-v0"}, "^episode.task: Hurdler-v0 needs the file"),
    ]:
        with pytest.raises(deme.InputError, match=message):
            deme.run({"episode": episode | keys})


@pytest.mark.parametrize("brain", BRAINS)
def test_a_cluster_gives_the_same_bits_for_brains(cluster, brain, worlds):
    for task in ("Catcher-v0", "UpStepper-v0"):
        weights = random_weights(task, BODIES, brain, worlds=worlds)
        arguments = {"brain": brain, "weights": weights, "seed": 2**64 - 1, "worlds": worlds}
        there = evaluate(task, BODIES, **arguments, cluster=cluster)
        assert there.tobytes() == evaluate(task, BODIES, **arguments).tobytes()
    assert cluster.jobs() == []


def test_a_large_batch_goes_in_several_jobs_with_the_same_bits(cluster):
    body = np.full((5, 5), 3)
    actions = np.random.default_rng(1).uniform(0.9, 1.1, (130, 500, 25))
    before = cluster.submit({"ecosystem": {"days": 1}})
    there = evaluate("Walker-v0", body, actions, cluster=cluster)
    assert [job["id"] for job in cluster.jobs()] == [before.id]
    assert cluster.submit({"ecosystem": {"days": 1}}).id > before.id + 2
    assert there[::8].tobytes() == evaluate("Walker-v0", body, actions[::8]).tobytes()


def test_details_say_how_each_robot_fared_and_a_cluster_gives_the_same(cluster):
    rules = {
        "steps": 6,
        "reward": "sqrt(0.5 - effort)",
        "endings": [{"name": "tired", "when": "effort > 0.3", "bonus": 10}],
        "measures": {"work": "total(effort)"},
    }
    robots = [
        (None, None),
        ([[3]], [[1.25]] * 9),
        ([[1]], np.ones((9, 0))),
        ([[3]], [[1.25]] * 2),
        ([[3]], [[1.25], [1.5], [1]]),
        ([[3]], [[1], [1], [1.6]]),
        ([[3, 7]], [[1]]),
        ([[3, 4]], [[1]]),
    ]
    arguments = ("Walker-v0", *zip(*robots, strict=True))
    table = evaluate(*arguments, rules=rules, details=True)
    nan = np.nan
    np.testing.assert_equal(table.score.values, [nan, 3, nan, 1, 10.5, nan, nan, nan])
    np.testing.assert_equal(table.work.values, [nan, 1.5, nan, 0.5, 0.75, nan, nan, nan])
    np.testing.assert_equal(table.steps.values, [nan, 6, nan, 2, 2, 3, nan, nan])
    assert table.ending.dropna().to_dict() == {1: "step limit", 4: "tired", 5: "no number"}
    causes = {0: "found None", 2: "no muscle", 5: "at step 3", 6: "7", 7: "has 2 muscles"}
    assert table.error.dropna().index.tolist() == list(causes)
    assert all(cause in table.error[row] for row, cause in causes.items())
    there = evaluate(*arguments, rules=rules, details=True, cluster=cluster)
    pd.testing.assert_frame_equal(there, table, check_exact=True)
    with pytest.raises(deme.InputError, match="^rules: robot 0 has no score: .*at step 3"):
        evaluate("Walker-v0", *robots[5], rules=rules, cluster=cluster)
    assert evaluate("Walker-v0", [[1]], [[1]], details=True, cluster=cluster).error.notna().all()


def packed_job(cluster):
    """The experiment that `evaluate` sends for three robots, and their scores."""
    arguments = ("Catcher-v0", BODIES, [waves(body) for body in BODIES])
    sent = []

    def is_sent():
        sent.extend(cluster.fetch(job["id"]).experiment for job in cluster.jobs())
        return sent

    with pytest.raises(KeyboardInterrupt), ctrl_c_once(is_sent):
        evaluate(*arguments, cluster=cluster)
    return sent[0], evaluate(*arguments)


def test_a_job_of_packed_robots_is_an_experiment_like_any_other(idle_cluster):
    experiment, scores = packed_job(idle_cluster)
    runs = deme.run(experiment | {"replicates": 40}, "out").runs
    assert runs.score[:3].tolist() == scores.tolist()
    alone = {"task": "Catcher-v0", "body": BODY, "actions": waves(BODY)}
    assert (
        runs.score[::3].tolist()
        == deme.run({"replicates": 14, "episode": alone}).runs.score.tolist()
    )
    program.run("verify", "out")


def test_damaged_robots_fail_their_own_runs(idle_cluster):
    experiment, scores = packed_job(idle_cluster)
    robots = experiment["episode"]["robots"]
    sound = base64.b64decode(robots["base64"][1])
    damaged = [sound[:i] + bytes([code]) + sound[i + 1 :] for i in range(16) for code in (0, 99)]
    robots["base64"][1:] = [base64.b64encode(one).decode() for one in damaged]
    with pytest.raises(deme.JobError) as caught:
        deme.run(experiment | {"replicates": 33, "max_attempts": 2})
    runs = caught.value.results.runs
    assert runs.score[0] == scores[0]
    assert runs.failure.str.contains("robot 1 is damaged").any()
    for change, message in [({"base64": ["?"]}, "base64.0: "), ({"format_version": 2}, "format_")]:
        with pytest.raises(deme.InputError, match=f"^episode.robots.{message}"):
            deme.run({"episode": {"task": "Walker-v0", "robots": robots | change}})


def test_ctrl_c_leaves_no_job_behind(idle_cluster):
    with pytest.raises(KeyboardInterrupt), ctrl_c_once(idle_cluster.jobs):
        evaluate("Walker-v0", BODY, waves(BODY), cluster=idle_cluster)
    assert idle_cluster.jobs() == []


@pytest.mark.parametrize("brain", BRAINS)
def test_extreme_weights_give_numbers(brain):
    signs = np.sign(random_weights("Walker-v0", [BODY] * 2, brain))
    assert np.isfinite(evaluate("Walker-v0", BODY, brain=brain, weights=3e38 * signs)).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"task": "Waker-v0"}, "^task: .*Walker-v0"),
        ({"task": None}, "^task: expected text"),
        ({"bodies": [BODY, [[1]]]}, r"^bodies\[1\]: .*no muscle"),
        ({"bodies": 3}, "^bodies: expected a list or an array"),
        ({"bodies": [[[3, 3], [3]], BODY]}, r"^bodies\[0\]: "),
        ({"actions": [waves(BODY)] * 3}, "^actions: has 3 items for 2 bodies"),
        ({"actions": [waves(BODY), np.ones((5, 3))]}, r"^actions\[1\]: a row has 3 actions"),
        ({"actions": [waves(BODY), np.ones((0, 4))]}, r"^actions\[1\]: needs a row"),
        ({"actions": np.full((2, 5, 4), np.nan)}, r"^actions\[0\]: must be finite"),
        ({"actions": None}, "give either"),
        ({"weights": np.zeros(19)}, "give either"),
        ({"actions": None, "weights": np.zeros((2, 5))}, r"^weights\[0\]: .*needs 19"),
        ({"actions": None, "weights": np.full((2, 19), 1e300)}, r"^weights\[0\]: .*not a finite"),
        ({"actions": None, "weights": np.zeros(19), "brain": "big"}, "^brain: expected `waves`"),
        ({"actions": None, "weights": np.zeros(19), "hidden_units": 2**40}, "^hidden_units: "),
        ({"details": True, "rules": {"measures": {"error": "1"}}}, "^rules.measures.error: "),
        ({"seed": -1}, "^seed: "),
        ({"cluster": "lab"}, "^cluster: expected a deme.Cluster"),
    ],
)
def test_wrong_input_is_named(arguments, message):
    usual = {"task": "Walker-v0", "bodies": [BODY, BODY], "actions": [waves(BODY)] * 2}
    with pytest.raises(deme.InputError, match=message):
        evaluate(**usual | arguments)
