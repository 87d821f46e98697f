"""`deme render`: what its figures say, against the tables, and how it treats files."""

import json
import os
import re
import signal
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import program
from study import Study, table

OWN = {"population": 4, "generations": 1, "trial_time": 1, "checks": False}
TASK = {"population": 3, "generations": 0, "checks": False}
PALETTE = json.loads(
    (Path(__file__).parents[2] / "core/models/creatures/palette.json").read_text(encoding="utf-8")
)
SVG = "{http://www.w3.org/2000/svg}"


def texts(figure: ElementTree.Element, **attributes: str) -> list[str]:
    return [
        text.text or ""
        for text in figure.iter(f"{SVG}text")
        if all(text.get(name.replace("_", "-")) == value for name, value in attributes.items())
    ]


def scores(figure: ElementTree.Element) -> list[float]:
    return [float(text) for text in texts(figure, font_weight="bold") if text != "no score"]


def filled(figure: ElementTree.Element, colour: str) -> list[ElementTree.Element]:
    return [path for path in figure.iter(f"{SVG}path") if path.get("fill") == colour]


def points(path: ElementTree.Element) -> list[tuple[float, float]]:
    return [(float(x), float(y)) for x, y in re.findall(r"[ML]([^ ]+) ([^MLZ]+)", path.attrib["d"])]


class Rendering(Study):
    def figure(self, *arguments: program.Argument) -> ElementTree.Element:
        program.run("render", *arguments, "--out", self.scratch / "figure.svg")
        return ElementTree.parse(self.scratch / "figure.svg").getroot()

    def champion(self, keys: dict[str, Any], name: str = "results") -> Path:
        return self.results({"evolution": keys}, name=name) / "champions/c0-r0-best.json"

    def assert_near(self, shown: list[float], true: list[float]) -> None:
        for one, other in zip(shown, true, strict=True):
            self.assertAlmostEqual(one, other, delta=0.0051)


class Sheets(Rendering):
    def test_champions_have_their_bodies_names_and_fitness(self) -> None:
        names = ["<b>&amp;", "'$(x)' é"]
        conditions = [{"name": name, "width": 3 + i} for i, name in enumerate(names)]
        folder = self.results({"replicates": 2, "evolution": OWN, "conditions": conditions})
        sheet = self.figure(folder, "--bodies")
        runs = table(folder, "runs")
        self.assert_near(scores(sheet), [float(run["best_fitness"]) for run in runs])
        self.assertEqual(
            texts(sheet, text_anchor="middle", font_size="12"),
            [label for name in names for i in (0, 1) for label in (name, f"Replicate {i}")],
        )
        bodies = [json.loads((folder / run["champion"]).read_text())["body"] for run in runs]
        cells = [cell for body in bodies for row in body for cell in row]
        for code in range(1, 5):  # The key has one more.
            self.assertEqual(len(filled(sheet, PALETTE["materials"][code])), cells.count(code) + 1)

    def test_conditions_with_long_labels_can_be_told_apart(self) -> None:
        names = [f"{'a long name ' * 15}{i}" for i in (0, 1)]
        folder = self.results({"evolution": OWN, "conditions": [{"name": name} for name in names]})
        words = " ".join(texts(self.figure(folder, "--bodies", "--first")))
        for expected in ("Condition 0:", "Condition 1:", "best of generation 0"):
            self.assertIn(expected, words)

    def test_a_population_has_its_ids_and_selected_fitness(self) -> None:
        folder = self.results({"evolution": OWN, "record": {"population": "last"}})
        members = json.loads((folder / "populations/c0-r0-last.json").read_text())["creatures"]
        sheet = self.figure(folder, "--bodies", "--population")
        self.assert_near(scores(sheet), [one["fitness"] for one in members if "fitness" in one])
        self.assertLessEqual({f"Id {one['id']}" for one in members}, set(texts(sheet)))
        self.assertIn("selected fitness", " ".join(texts(sheet)))

    def test_files_need_no_world_and_are_named_by_what_differs(self) -> None:
        walker = json.loads(self.champion(TASK | {"task": "Walker-v0"}).read_text())
        files = [self.scratch / name for name in ("one.json", "two.json", "odd\udcff\x01.txt")]
        for file, task in zip(files, ("Hurdler-v0", "Thrower-v0"), strict=False):
            file.write_text(json.dumps(walker | {"task": task, "fitness": 2.5}))
        files[2].write_text("33\n40\n")
        self.assertEqual(
            texts(self.figure(*files[:2], "--bodies"), text_anchor="middle"),
            ["Hurdler-v0", "2.50", "Thrower-v0", "2.50"],
        )
        self.assertEqual(
            texts(self.figure(*files[1:], "--bodies"), text_anchor="middle"),
            ["two", "Thrower-v0", "2.50", r"odd\xff\x01.txt", "no score"],
        )


class Strips(Rendering):
    def test_stills_have_the_times_and_scores_of_the_trace(self) -> None:
        file = self.champion(TASK | {"task": "Walker-v0", "rules": {"steps": 60}})
        program.run("evaluate", file, "--trace", self.scratch / "trace.csv")
        trace = table(self.scratch, "trace")
        strip = self.figure(file, "--stills", "4")
        steps = [text for text in texts(strip) if text.startswith("Step")]
        self.assertEqual(steps, ["Step 0", "Step 20", "Step 40", "Step 60"])
        self.assert_near(scores(strip), [float(row["score"]) for row in trace[::20]])

    def test_stills_are_even_whether_a_high_limit_is_far_off_or_is_reached(self) -> None:
        file = self.champion(TASK | {"task": "Walker-v0", "rules": {"steps": 10}})
        for last in (200, 4800):
            ending = f"evolution.rules.endings=[{{name: late, when: step >= {last}}}]"
            strip = self.figure(
                file, "--stills", "5", "--set", "evolution.rules.steps=100000", "--set", ending
            )
            steps = [int(text.split()[1]) for text in texts(strip) if text.startswith("Step")]
            for step, expected in zip(steps, range(0, last + 1, last // 4), strict=True):
                self.assertAlmostEqual(step, expected, delta=last / 50)

    def test_a_huge_score_is_not_blamed_on_penetration_and_a_tiny_one_has_digits(self) -> None:
        file = self.champion(TASK | {"task": "Walker-v0", "rules": {"steps": 10}})
        for reward in (12345678.9, 0.000023):
            strip = self.figure(file, "--set", f"evolution.rules.reward={reward:f}")
            self.assertNotIn("penetration", " ".join(texts(strip)))
            self.assertAlmostEqual(scores(strip)[-1] / reward, 10, delta=0.05)

    def test_stills_of_own_physics_start_once_it_has_settled(self) -> None:
        file = self.champion(OWN)
        strip = self.figure(file, "--stills", "3")
        self.assertEqual([t for t in texts(strip) if t.endswith(" s")], ["0.0 s", "0.5 s", "1.0 s"])
        self.assert_near(scores(strip)[::2], [0, json.loads(file.read_text())["fitness"]])

    def test_the_goal_and_the_box_are_in_every_still(self) -> None:
        for task, colour in {"BidirectionalWalker-v0": "goal", "Catcher-v0": "load"}.items():
            strip = self.figure(self.champion(TASK | {"task": task, "rules": {"steps": 100}}, task))
            stills = list(zip(strip.iter(f"{SVG}clipPath"), strip.iter(f"{SVG}g"), strict=True))
            self.assertEqual(len(stills), 6)
            for frame, still in stills:
                (left, top), _, (right, bottom), _ = points(frame[0])
                x, y = points(filled(still, PALETTE[colour])[0])[0]
                self.assertTrue(left < x < right and top < y < bottom, task)

    def test_the_vertical_ruler_measures_the_robot(self) -> None:
        file = self.champion(TASK | {"task": "Climber-v0", "body": "1|1|1|1|4", "width": 1})
        strip = self.figure(file)
        heights = {
            text.text: float(text.attrib["y"])
            for text in strip.iter(f"{SVG}text")
            if text.get("text-anchor") == "end" and text.get("font-weight") is None
        }
        first = next(strip.iter(f"{SVG}g"))
        robot = [path for colour in PALETTE["materials"][1:5] for path in filled(first, colour)]
        ys = [y for path in robot for _, y in points(path)]
        self.assertAlmostEqual(heights["0"] - heights["5"], max(ys) - min(ys), delta=0.1)
        self.assertAlmostEqual(heights["0"], max(ys), delta=5)


class Files(Rendering):
    def setUp(self) -> None:
        super().setUp()
        self.creature = self.champion(OWN | {"settle_time": 0})
        self.out = self.scratch / "out"
        self.out.mkdir()

    def ffmpeg(self, code: str) -> str:
        """A PATH with a stand-in for it."""
        file = self.scratch / "ffmpeg"
        file.write_text(f"#!{sys.executable}\nimport sys\n{code}\n")
        file.chmod(0o755)
        return str(self.scratch)

    def test_pictures_have_the_width_asked_for_and_the_same_bytes_each_time(self) -> None:
        drawn = {}
        for name in ("a.PNG", "a.pdf", "a.PNG", "a.pdf"):
            program.run("render", self.creature, "--width", "333", "--out", self.out / name)
            content = (self.out / name).read_bytes()
            self.assertEqual(drawn.setdefault(name, content), content)
        self.assertEqual(struct.unpack(">8s8xI", drawn["a.PNG"][:20]), (b"\x89PNG\r\n\x1a\n", 333))
        self.assertTrue(drawn["a.pdf"].startswith(b"%PDF") and b"Date" not in drawn["a.pdf"])

    def test_ffmpeg_makes_a_film_as_long_as_the_trial_under_any_name(self) -> None:
        film = self.out / "-i pipe:%03d '$(x)'.mp4"
        program.run("render", self.creature, "--width", "201", "--out", film)
        probe = ["ffprobe", "-of", "json", "-show_streams", str(film)]
        (video,) = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)[
            "streams"
        ]
        self.assertEqual((video["width"], video["pix_fmt"]), (202, "yuv420p"))
        self.assertAlmostEqual(float(video["duration"]), 1, delta=0.05)
        self.assertEqual(list(self.out.iterdir()), [film])

    def test_an_earlier_film_survives_whatever_goes_wrong(self) -> None:
        film = self.out / "film.mp4"
        film.write_text("earlier")
        stops = [
            f"import os; print('half', flush=True); os.kill(os.getppid(), {number:d})"
            for number in (signal.SIGTERM, signal.SIGKILL)
        ]
        failure = "sys.stdin.buffer.read(); print('half'); sys.exit('no such encoder')"
        for code, said in [("", "needs the program ffmpeg"), (failure, "no such encoder")] + [
            (stop, "") for stop in stops
        ]:
            path = self.ffmpeg(code) if code else str(self.out)
            done = program.attempt("render", self.creature, "--out", film, PATH=path)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(said, done.stderr)
            self.assertEqual([file.read_text() for file in self.out.iterdir()], ["earlier"])

    def test_an_earlier_file_survives_a_full_disk(self) -> None:
        for name in ("a.mp4", "a.svg"):
            file = self.out / name
            file.write_text("earlier")
            render = [program.DEME, "render", self.creature, "--width", "200", "--out", file]
            limited = ["sh", "-c", 'ulimit -f 2; exec "$@"', "sh", *map(str, render)]
            done = subprocess.run(limited, capture_output=True, text=True, check=False)
            self.assertIn("File too large", done.stderr)
            self.assertEqual([each.read_text() for each in self.out.iterdir()], ["earlier"])
            file.unlink()

    def test_a_file_is_replaced_through_its_link_and_stays_private(self) -> None:
        (self.out / "real").write_text("earlier")
        (self.out / "real").chmod(0o600)
        (self.out / "link.svg").symlink_to("real")
        program.run("render", self.creature, "--out", self.out / "link.svg")
        self.assertTrue((self.out / "real").read_text().startswith("<svg"))
        self.assertEqual((self.out / "real").stat().st_mode & 0o777, 0o600)

    def test_what_would_have_no_effect_is_refused(self) -> None:
        os.mkfifo(self.out / "pipe.svg")
        for message, name, *flags in [
            (r"must end in \.png", "a.jpg"),
            ("with --bodies, the name", "a.gif", "--bodies"),
            ("--stills has no effect on a film", "a.gif", "--stills", "3"),
            ("--set has no effect with --bodies", "a.svg", "--bodies", "--set", "seed=2"),
            ("--replicate needs a result folder", "a.svg", "--bodies", "--replicate", "1"),
            ("give one FILE", "a.svg", str(self.creature)),
            ("is not a file", "pipe.svg"),
        ]:
            self.assert_refused(message, "render", self.creature, *flags, "--out", self.out / name)
