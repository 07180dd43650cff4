"""A credential decides no reply, and is written nowhere."""

import base64
import html
import json
from random import Random
from urllib.parse import quote

import pytest

from mimicry.command.configs import config_to_run
from mimicry.core.errors import StudyError
from mimicry.scoring.experiment import Experiment
from mimicry.scoring.origin import Origin, Stage, model_digests
from support.building import prompt_sets_of
from support.faulty_server import choice, faulty_server
from support.running import hosted, open_run, run_model

PROMPT_SETS = prompt_sets_of(conditions=["raw"], shots=[1], items=1)
SPELLINGS = {
    "JSON": lambda key: key.replace("/", r"\/"),
    "JSON in JSON": lambda key: json.dumps(key.replace("/", r"\/"))[1:-1],
    "Unicode escapes": lambda key: key.replace("+", r"\u002B").replace("=", r"\u003d"),
    "URL": lambda key: quote(key, safe=""),
    "HTML": lambda key: html.escape(key).replace("/", "&#x2F;"),
    "cut short": lambda key: f"{key[:24]}...",
}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("", {"api_key": "${SOME}"}),
        ("", {"auth": {"token": "${SOME}"}, "seed": 1}),
        ("", {"headers": {"Authorization": "Bearer ${SOME}"}}),
        ("", {"gateway_token": "${GATEWAY_TOKEN}"}),
        ("", {"hf_token": "${SOME}", "extra_headers": {"x-goog-api-key": "${SOME}"}}),
        ("", {"token": "${SOME}", "aws_access_key_id": "${SOME}"}),
        ("", {"apiKey": "PASTED"}),
        ("/${GATEWAY_TOKEN}", {}),
    ],
)
def test_a_rotated_key_asks_for_nothing_and_changes_no_record(tmp_path, monkeypatch, path, body):
    def records(key):
        for name in ("SOME", "GATEWAY_TOKEN"):
            monkeypatch.setenv(name, key)
        model = hosted(
            server.url + path, extra_body=json.loads(json.dumps(body).replace("PASTED", key))
        )
        run_model(model, PROMPT_SETS, tmp_path)
        identity = open_run(model, tmp_path).provenance().identity
        return model.result_fields(), model_digests(model), identity

    with faulty_server() as server:
        assert records("first-key") == records("second-key")
    assert len(server.requests) == 1
    assert "first-key" in f"{server.requests}{server.paths}"


@pytest.mark.parametrize(
    "body",
    [
        {"lora": "${SOME}"},
        {"eos_token": "${SOME}"},
        {"model_key": "${SOME}"},
        {"variant": {"key": "${SOME}"}},
        {"stop": ["${END_TOKEN}"]},
        {"variant": "${END_TOKEN}"},
    ],
)
def test_any_other_variable_decides_the_replies_and_their_record(tmp_path, monkeypatch, body):
    def identity(value):
        for name in ("SOME", "END_TOKEN"):
            monkeypatch.setenv(name, value)
        run_model(model := hosted(server.url, extra_body=body), PROMPT_SETS, tmp_path)
        return open_run(model, tmp_path).provenance().identity

    with faulty_server() as server:
        first, second, again = map(identity, ("private-a", "private-b", "private-a"))
    assert again == first != second and "private" not in str(first)
    assert len(server.requests) == 2


def test_a_stage_that_recorded_its_variables_by_name_can_be_continued(tmp_path, monkeypatch):
    def digests(identity):
        stage = Stage(None, None, [0], {"identity": identity})
        experiment = Experiment({}, settings_known=False)
        return Origin(experiment, Origin.settings_of(model), [stage], []).digests()

    monkeypatch.setenv("DEPLOY", "a")
    model = hosted("http://127.0.0.1:1/${DEPLOY}", extra_body={"api_key": "${SOME}"})
    run = open_run(model, tmp_path)
    assert digests(run.backend.identity) == digests(earlier := run.provenance().identity)
    monkeypatch.setenv("DEPLOY", "b")
    assert digests(earlier) != digests(run.provenance().identity)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_no_spelling_of_a_key_reaches_an_error(tmp_path, monkeypatch, spelling):
    random = Random(spelling)
    with faulty_server() as server:
        for _ in range(3):
            key = f"Zq9/{base64.b64encode(random.randbytes(31)).decode()}".replace("A", "+")
            monkeypatch.setenv("MY_KEY", key)
            said = f'{{"error": "The key {SPELLINGS[spelling](key)} is unknown"}}'
            server.fault = lambda _, said=said: (401, said)
            with pytest.raises(StudyError, match=r"The key \[key\] is unknown"):
                run_model(hosted(server.url, api_key_env="MY_KEY"), PROMPT_SETS, tmp_path)


def test_a_key_that_a_reply_repeats_is_not_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", key := "sk-no-key-required")
    with faulty_server(lambda _: (200, choice(f"No key is required, not {key}."))) as server:
        (result,) = run_model(hosted(server.url, api_key_env="MY_KEY"), PROMPT_SETS, tmp_path)
    assert result.reply.text == "No key is required, not [key]."
    assert not [path for path in tmp_path.rglob("*.log") if key in path.read_text()]


def test_a_key_in_the_commands_address_is_not_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    config_to_run(["m", "--base-url", "http://127.0.0.1:1/sk-pasted/v1"])
    written = (tmp_path / "m.yaml").read_text()
    assert "sk-pasted" not in written + capsys.readouterr().out
    assert "http://127.0.0.1:1/${" in written
