"""What a notebook is given to show."""

import base64
import pickle
import shutil
from html.parser import HTMLParser
from pathlib import Path

import program
from helpers import BODY, SMALL

import deme
from deme.gym import Creature, train

BRIEFLY = {"steps": 16, "rules": {"steps": 4}, "ppo": {"n_envs": 1, "n_steps": 8}, "checks": False}


def elements(shown, name):
    """The attributes of each, as a browser reads them."""
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tag == name and found.append(dict(attributes))
    parser.feed(shown._repr_html_())
    return found


def images(creature):
    return [base64.b64decode(image["src"].partition(",")[2]) for image in elements(creature, "img")]


def test_a_creature_shows_what_the_command_draws():
    creature = train("Walker-v0", BODY, **BRIEFLY).creature[0]
    creature.save("c.json")
    program.run("render", "c.json", "--bodies", "--out", "body.svg")
    program.run("render", "c.json", "--width", "600", "--out", "trial.gif")
    assert images(creature) == [Path("body.svg").read_bytes(), Path("trial.gif").read_bytes()]


def test_a_creature_plays_in_the_worlds_it_was_given_or_says_that_it_has_none(worlds):
    creature = train("Hurdler-v0", BODY, worlds=worlds, **BRIEFLY).creature[0]
    creature.save("c.json")
    assert len(images(creature)) == len(images(Creature("c.json", worlds=worlds))) == 2
    assert len(images(Creature("c.json"))) == 1
    assert "DEME_WORLDS" in Creature("c.json")._repr_html_()


def test_results_hold_their_report_apart_from_the_notebook():
    results = deme.run(SMALL | {"name": "it's &amp; </iframe>"})
    (frame,) = elements(results, "iframe")
    assert frame["srcdoc"] == (results.folder / "report.html").read_text(encoding="utf-8")
    assert "allow-same-origin" not in frame["sandbox"]


def test_results_show_without_a_report_that_is_too_large_or_gone(monkeypatch):
    results = deme.run(SMALL, "out")
    monkeypatch.setattr("deme._notebook._LARGEST_REPORT", 1000)
    assert elements(results, "iframe") == []
    assert str(results.folder / "report.html") in results._repr_html_()
    copy = pickle.loads(pickle.dumps(results))
    shutil.rmtree("out")
    assert len(elements(copy, "table")) == 1
