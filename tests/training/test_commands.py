import json
import re

import numpy as np
import pytest
import torch
from camerai.camerai_addon.cli import main
from camerai.camerai_addon.goals.chase.look_ahead import INPUTS
from camerai.camerai_addon.goals.chase.policy import LOOK_AHEAD_MODEL, PAPER_MODEL, Policy
from camerai.training.paper.environment import HINTS
from camerai.training.ppo import AGENTS, DECISIONS_PER_ROLLOUT
from stable_baselines3 import PPO

ROLLOUT = AGENTS * DECISIONS_PER_ROLLOUT


def train(folder, *flags):
    return main(["train", "--output", str(folder), *flags])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    assert train(folder, "--level", "i", "--steps", str(ROLLOUT)) == 0
    return folder


def test_the_exported_model_acts_as_the_trained_one_does(run):
    observations = np.random.default_rng(0).uniform(0, 20, (16, 48 + HINTS)).astype(np.float32)
    with torch.no_grad():
        trained, _ = PPO.load(run / "checkpoint.zip").predict(observations, deterministic=True)
    assert Policy(run / "model.onnx")(observations[:, :48].copy()) == pytest.approx(trained, abs=1e-5)


def test_the_same_seed_trains_the_same_model_and_a_resumed_run_goes_on_learning(run, tmp_path):
    assert train(tmp_path, "--level", "I", "--steps", str(ROLLOUT)) == 0
    observations = np.ones((1, 48), np.float32)
    assert np.array_equal(Policy(tmp_path / "model.onnx")(observations), Policy(run / "model.onnx")(observations))

    assert train(tmp_path, "--resume", "--steps", str(8 * ROLLOUT)) == 0
    steps, _, rewards, _ = np.transpose(json.loads((tmp_path / "run.json").read_text())["curve"])
    assert steps.tolist() == [ROLLOUT * count for count in range(1, 9)]
    assert rewards[5:].mean() > rewards[1:4].mean()
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [([], "already holds a run"), (["--resume"], "must be more than"), (["--resume", "--seed", "1"], "own settings")],
)
def test_a_finished_run_is_not_trained_over(run, capsys, flags, cause):
    assert train(run, *flags) == 2
    assert cause in capsys.readouterr().err


def test_the_shipped_model_meets_the_paper_on_level_iv_where_a_parented_camera_does_not(capsys):
    assert main(["evaluate", "--level", "IV", "--hours", "0.5"]) == 0
    fully = {camera: float(share) for camera, share in re.findall(r"IV +(\w+) +([\d.]+)", capsys.readouterr().out)}
    assert fully["AI"] >= 96.41
    assert fully["Parented"] < 85


def test_an_unknown_level_is_named(capsys):
    assert main(["evaluate", "--level", "V"]) == 2
    assert "unknown level 'V'" in capsys.readouterr().err


def test_a_run_may_start_from_a_model_and_keeps_what_that_had_learned(tmp_path, capsys):
    assert train(tmp_path / "on", "--level", "flat", "--steps", str(ROLLOUT), "--model", str(PAPER_MODEL)) == 0
    (point,) = json.loads((tmp_path / "on/run.json").read_text())["curve"]
    assert point[-1] > 0.5  # the share fully in sight, which a new network loses within a second
    assert train(tmp_path / "raw", "--level", "I", "--no-normalise", "--model", str(PAPER_MODEL)) == 2
    assert "--no-normalise" in capsys.readouterr().err


def test_a_look_ahead_run_is_taught_by_the_search_and_its_model_acts_as_the_trained_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr("camerai.training.curriculum._WALKS_ON_A_CHOSEN_LEVEL", 1)
    monkeypatch.setattr("camerai.training.trainer._DECISIONS_PER_TAUGHT_SHOT", ROLLOUT // 5)
    assert train(tmp_path, "--look-ahead", "--level", "I", "--steps", str(ROLLOUT)) == 0
    (point,) = json.loads((tmp_path / "run.json").read_text())["curve"]
    assert point[-1] > 0.6  # the share fully in sight
    policy = Policy(tmp_path / "model.onnx")
    observations = np.random.default_rng(0).uniform(-1, 1, (16, INPUTS)).astype(np.float32)
    trained, _ = PPO.load(tmp_path / "checkpoint.zip").predict(observations, deterministic=True)
    assert policy.looks_ahead
    assert policy(observations) == pytest.approx(trained, abs=1e-5)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--look-ahead", "--model", str(PAPER_MODEL)], "is of the paper's kind"),
        (["--no-normalise", "--model", str(LOOK_AHEAD_MODEL)], "only for the paper's kind"),
    ],
)
def test_the_two_kinds_of_network_are_not_mixed(tmp_path, capsys, flags, cause):
    assert train(tmp_path, *flags) == 2
    assert cause in capsys.readouterr().err


def test_a_look_ahead_model_can_be_evaluated_too(capsys):
    assert main(["evaluate", "--level", "IV", "--hours", "0.1", "--model", str(LOOK_AHEAD_MODEL)]) == 0
    assert float(re.findall(r"IV +Lerp +([\d.]+)", capsys.readouterr().out)[0]) >= 96.41
