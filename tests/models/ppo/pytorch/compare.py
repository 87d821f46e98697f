"""Makes the probe's updates again with PyTorch's layers, gradients and Adam, in 64-bit floats.

Usage: compare.py PROBE
"""

import json
import math
import subprocess
import sys
from types import SimpleNamespace

import torch
from torch import nn

GOES_ON, TRUNCATED, TERMINATED = range(3)
# Of the largest change that the update makes to a parameter.
TOLERANCE = 1e-3


class Agent(nn.Module):
    def __init__(self, inputs, hidden, cells):
        super().__init__()
        self.actor = self.network(inputs, hidden, cells)
        self.log_std = nn.Parameter(torch.zeros(cells))
        self.critic = self.network(inputs, hidden, 1)

    @staticmethod
    def network(inputs, hidden, outputs):
        return nn.Sequential(
            nn.Linear(inputs, hidden),
            nn.Tanh(),
            nn.Linear(hidden, hidden),
            nn.Tanh(),
            nn.Linear(hidden, outputs),
        )

    def split(self, numbers):
        """Each parameter, with its part of one of deme's lists."""
        order = [*self.actor.parameters(), self.log_std, *self.critic.parameters()]
        parts = torch.tensor(numbers).split([parameter.numel() for parameter in order])
        pairs = zip(order, parts, strict=True)
        return {p: part.reshape(p.t().shape).t().clone() for p, part in pairs}

    def forward(self, inputs, muscles):
        policy = torch.distributions.Normal(
            self.actor(inputs)[:, muscles], self.log_std[muscles].exp()
        )
        return policy, self.critic(inputs)[:, 0]


def advantages_of(decisions, values, settings):
    advantages = torch.zeros(len(decisions) + settings.n_envs)
    for i, decision in reversed(list(enumerate(decisions))):
        later = i + settings.n_envs
        goes_on = decision.sequel == GOES_ON
        future = values[later] if goes_on and later < len(values) else decision.next_value
        error = decision.reward + settings.gamma * future * (decision.sequel != TERMINATED)
        trace = settings.gamma * settings.gae_lambda * goes_on * advantages[later]
        advantages[i] = error - values[i] + trace
    return advantages[: len(decisions)]


def restore(case, inputs, cells):
    agent = Agent(inputs, case.settings.hidden_units, cells)
    adam = torch.optim.Adam(agent.parameters(), lr=case.settings.learning_rate, eps=1e-5)
    first, second = agent.split(case.before.first_moments), agent.split(case.before.second_moments)
    steps = round(math.log(case.before.beta2_power, 0.999))
    for parameter, value in agent.split(case.before.parameters).items():
        parameter.data = value
        adam.state[parameter] = {
            "step": torch.tensor(float(steps)),
            "exp_avg": first[parameter],
            "exp_avg_sq": second[parameter],
        }
    return agent, adam


def update(case):
    """The agent afterwards, and the diagnostics."""
    settings, size = case.settings, len(case.rollout.decisions)
    inputs = torch.tensor(case.rollout.inputs).reshape(size, -1)
    actions = torch.tensor(case.rollout.actions).reshape(size, -1)
    agent, adam = restore(case, inputs.shape[1], actions.shape[1])
    actions = actions[:, case.outputs]
    with torch.no_grad():
        policy, old_values = agent(inputs, case.outputs)
        old_log_probabilities = policy.log_prob(actions).sum(1)
    advantages = advantages_of(case.rollout.decisions, old_values, settings)
    targets = old_values + advantages
    explained_variance = 1 - advantages.var() / targets.var()
    advantages = (advantages - advantages.mean()) / advantages.std(unbiased=False)

    rows = []
    for order in case.orders:
        for batch in torch.tensor(order).split(settings.batch_size):
            policy, values = agent(inputs[batch], case.outputs)
            ratio = (policy.log_prob(actions[batch]).sum(1) - old_log_probabilities[batch]).exp()
            clipped = ratio.clamp(1 - settings.clip_range, 1 + settings.clip_range)
            surrogate = torch.min(ratio * advantages[batch], clipped * advantages[batch])
            squares = (values - targets[batch]) ** 2
            if limit := settings.clip_range_vf:
                near = old_values[batch] + (values - old_values[batch]).clamp(-limit, limit)
                squares = torch.max(squares, (near - targets[batch]) ** 2)
            entropy = policy.entropy().sum(1).mean()
            loss = (settings.vf_coef * squares / 2 - surrogate).mean() - settings.ent_coef * entropy
            adam.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(agent.parameters(), settings.max_grad_norm)
            adam.step()
            kl = (ratio - 1 - ratio.log()).mean()
            rows.append([loss, kl, (ratio != clipped).double().mean(), entropy, explained_variance])
    names = ["loss", "kl", "clip_fraction", "entropy", "explained_variance"]
    return agent, dict(zip(names, torch.tensor(rows).mean(0).tolist(), strict=True))


def agrees(name, case):
    agent, diagnostics = update(case)

    def distance(numbers):
        return max((p - theirs).abs().max().item() for p, theirs in agent.split(numbers).items())

    change, error = distance(case.before.parameters), distance(case.after.parameters)
    print(f"{name}: parameters change by up to {change:.2g}, and differ by up to {error:.2g}")
    ours = vars(case.diagnostics)
    for key, value in diagnostics.items():
        print(f"  {key:20} deme {ours[key]:11.7f}   PyTorch {value:11.7f}")
    return error < TOLERANCE * change and all(
        abs(ours[key] - value) < 1e-4 for key, value in diagnostics.items()
    )


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    cases = json.loads(
        subprocess.check_output(sys.argv[1]), object_hook=lambda keys: SimpleNamespace(**keys)
    )
    verdicts = [agrees(name, case) for name, case in vars(cases).items()]
    sys.exit(0 if all(verdicts) else "The updates differ.")
