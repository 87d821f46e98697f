"""Prints the mean score, in Evolution Gym, of the policy in a creature file."""

import json
import sys
import warnings
from pathlib import Path
from random import Random
from statistics import fmean

import evogym.envs  # noqa: F401
import numpy as np
from replay import episode_score

EPISODES = 5
# Of each action in every step, since Evolution Gym cannot nudge a start.
SHAKE = 1e-5

# Gymnasium turns its warnings on again, and takes each -v0 for an old version of its -v1.
warnings.simplefilter("ignore")
creature = json.loads(Path(sys.argv[1]).read_text())
# Its tasks draw from NumPy's global generator.
np.random.seed(0)
random = Random(0)
print(fmean(episode_score(creature, "", random, SHAKE) for _ in range(EPISODES)))
