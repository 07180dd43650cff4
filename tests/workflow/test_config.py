import re
import sys

import jsonschema
import numpy as np
import pytest
import yaml
from safetensors.numpy import save_file

import refresh_config
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.data.catalog import FILLERS, SOURCES
from mimicry.inference.backends import BACKENDS
from mimicry.study import presentation, resources
from mimicry.study.defaults import named_after
from mimicry.study.fingerprint import SCRIPTS, imported_names, sources
from mimicry.study.scheduling import schedule_of
from support.building import QUICK_MODELS

MODEL = {"name": "m", "family": "F", "billions": 1, "backend": "transformers", "model": "a/b"}
HOSTED = MODEL | {"backend": "openai", "base_url": "http://127.0.0.1/v1"}
TASK = {"name": "t", "kind": "entailment", "source": "builtin"}
BASE = {
    "tasks": [TASK | {"name": kind, "kind": kind} for kind in ("entailment", "reading")],
    "models": [
        QUICK_MODELS[name] | ({} if name == "smollm2-135m" else {"tasks": ["entailment"]})
        for name in QUICK_MODELS
    ],
}
MINE = {"name": "mine", "task": "reading", "condition": "text_in", "expect": "lower"}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"draw": 1}, 'unknown key "draw". Did you mean "draws"'),
        ({"models": [MODEL | {"revison": "x"}]}, r'models\[0\]: unknown key "revison"'),
        ({"models": [MODEL, MODEL | {"name": "M"}]}, 'the name "m" is repeated'),
        ({"tasks": [TASK, TASK]}, 'the name "t" is repeated'),
        ({"only_models": "pythia-7m"}, 'unknown model "pythia-7m". Did you mean "pythia-70m"'),
        ({"only_tasks": "readin"}, 'unknown task "readin". Did you mean "reading"'),
        ({"only_tasks": "reading", "only_models": "pythia-70m"}, "none of the chosen models"),
        ({"models": [MODEL | {"backend": "hf"}]}, 'unknown backend "hf"'),
        ({"models": [MODEL | {"tasks": ["x"]}]}, 'unknown task "x"'),
        ({"models": [MODEL | {"name": "a/b"}]}, "name: must be up to 64 letters"),
        ({"models": [MODEL | {"backend": "openai"}]}, "needs `base_url`"),
        ({"models": [HOSTED | {"dtype": "float16"}]}, "`dtype` does not apply to backend openai"),
        ({"models": [HOSTED | {"api_key_env": "sk-123"}]}, r"^(?!.*sk-123).*not the key itself"),
        ({"conditions": ["txt_in"]}, 'Did you mean "text_in"'),
        ({"figures": {"figure2": "Qwen"}}, 'unknown family "Qwen"'),
        ({"tasks": [TASK | {"source": "folio"}]}, "folio has translation items, not entailment"),
        (
            {"tasks": [TASK | {"source": "file", "test": "a", "demonstrations": "b"}]},
            "no such file",
        ),
        (
            {"tasks": [TASK | {"kind": "connectives"}], "models": [MODEL], "conditions": ["raw"]},
            "nothing to run",
        ),
        ({"study": "published"}, "other than published"),
        ({"shots": [2, 2]}, "2 is listed twice"),
        ({"draws": True}, "draws: must be a number, not true"),
        ({"draws": 0}, "draws: must be greater than or equal to 1"),
        ({"shots": []}, "shots: is empty"),
        ({"study": 2024}, "study: must be text. Put it in quotes"),
        ({"study": "a\n"}, "study: must be up to 64"),
        ({"models": MODEL}, "models: must be a valid list"),
        ({"models": [7]}, "models: must be keys with values"),
        ({"seeds": [0, 1]}, 'unknown key "seeds".*CHANGELOG.md'),
        ({"draws": 10_000, "items": 100_000}, "over the limit of 100,000 in all"),
        ({"models": [MODEL | {"max_new_tokens": 5_000_000}]}, "less than or equal to 262144"),
        ({"models": [HOSTED | {"extra_body": {"max_tokens": 9}}]}, "would be overridden"),
        ({"models": [MODEL | {"gpu_model": "a100"}]}, "give it `gpus` of 1 or more"),
        ({"models": [{"model": "x", "backend": "batch", "shards": 2}]}, "needs no `shards`"),
        ({"models": [{"name": "m"}]}, r"models\[0\]: needs `model`"),
        ({"models": [HOSTED | {"price": {"input": 1}}]}, r"\].price: needs `output`"),
        ({"models": [MODEL | {"budgets": {"non": 9}}]}, 'budgets.non: .*Did you mean "none"'),
        ({"tasks": [TASK | {"distractors": True}]}, "does not apply to source builtin"),
        ({"out_of_domain": {"source": "file"}}, "out_of_domain: source file needs `path`"),
        ({"claims": {"models": ["pythia-7m"]}}, 'claims.models: unknown model "pythia-7m"'),
        ({"claims": {"measure": "committed"}}, "claims.measure: .*accuracy_committed"),
        ({"comparisons": [MINE, MINE]}, r'comparisons\[1\]: the name "mine" is repeated'),
        ({"comparisons": [MINE | {"task": "readin"}]}, 'Did you mean "reading"'),
        ({"comparisons": [MINE | {"minus": "txt_in"}]}, 'Did you mean "text_in"'),
        ({"comparisons": [MINE | {"minus": "text_in"}]}, "compares text_in with itself"),
        ({"comparisons": [MINE | {"condition": "pattern_swap"}]}, "does not run pattern_swap on"),
        ({"comparisons": [MINE | {"condition": ["text_in", "raw"]}]}, "compares raw with itself"),
        ({"comparisons": [MINE | {"condition": ["text_in", "none"]}]}, "averages a zero-shot"),
        ({"comparisons": [MINE | {"condition": ["text_in", "pattern_swap"]}]}, "run pattern_swap"),
        ({"comparisons": [MINE | {"minus_models": "smollm2-135m"}]}, "so it needs `models`"),
        (
            {"comparisons": [MINE | dict.fromkeys(("models", "minus_models"), "smollm2-135m")]},
            "smollm2-135m is in both",
        ),
        (
            {"comparisons": [MINE | {"models": "smollm2-135m", "minus_models": "pythia-70m"}]},
            "pythia-70m does not run",
        ),
        (
            {
                "models": [
                    {"model": "four", "backend": "batch", "shots": 4},
                    {"model": "both", "backend": "batch", "shots": [4, 8]},
                ],
                "comparisons": [MINE | {"models": "four", "minus_models": "both"}],
            },
            "its models run different numbers of shots",
        ),
        ({"comparisons": [MINE | {"shots": 2}]}, "does not run text_in or raw at 2 shots"),
        (
            {"comparisons": [MINE | {"models": ["smollm2-135m", "pythia-70m"]}]},
            "pythia-70m does not run text_in or raw on task reading",
        ),
    ],
)
def test_a_bad_config_is_refused_with_the_cause(config, message):
    with pytest.raises(StudyError, match=message):
        schedule_of(BASE | config)


def test_a_model_that_asks_for_gpus_gets_vllm_and_their_partition():
    bare = {"model": "EleutherAI/pythia-70m"}
    models = [bare | {"name": f"m{gpus}", "gpus": gpus} for gpus in (0, 2)]
    models += [MODEL | {"name": "own", "gpus": 1, "partition": "big"}]
    schedule = schedule_of({"models": models, "gpu_partition": "cards"})
    found = [(m.backend, resources.partition(m, "cards")) for m in schedule.models.values()]
    assert found == [("transformers", None), ("vllm", "cards"), ("transformers", "big")]


def test_own_tasks_run_on_all_the_default_models():
    schedule = schedule_of({"tasks": [TASK | {"source": "entailment_bank", "items": 8}]})
    assert [len(entry.treatments) for entry in schedule.entries] == [28] * 3
    assert (
        list(schedule.warnings)
        == [presentation.notes(schedule)["t"]]
        == ["Out-of-domain text is the shipped, model-written filler."]
    )


def test_a_config_that_names_only_its_tasks_and_models_is_a_sound_study():
    task = TASK | {"source": "entailment_bank"}
    schedule = schedule_of(
        named_after([ROOT / "config/open.yaml"]) | {"tasks": [task], "models": [MODEL]}
    )
    assert (schedule.folder, len(schedule.draws["t"]), schedule.tasks["t"].distractors) == (
        "results/open",
        40,
        True,
    )


def test_there_is_one_default_study():
    quick = schedule_of({})
    for changes in ({"study": "x"}, {"items": 2}, {"only_models": list(quick.models)}):
        assert schedule_of(changes).entries == quick.entries


def test_a_model_can_be_just_its_hub_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schedule = schedule_of(
        {"models": ["HuggingFaceTB/SmolLM2-135M-Instruct", "EleutherAI/pythia-70m"]}
    )
    assert [
        (m.name, m.family, m.billions, m.backend, m.chat) for m in schedule.models.values()
    ] == [
        ("smollm2-135m-instruct", "SmolLM2 Instruct", 0.135, "transformers", True),
        ("pythia-70m", "pythia", 0.0704, "transformers", False),
    ]


def test_a_model_can_be_just_its_folder(tmp_path):
    folder = tmp_path / "My Model-1.5B"
    folder.mkdir()
    save_file({"weight": np.zeros((1000, 2000), "float16")}, folder / "model.safetensors")
    (folder / "chat_template.jinja").write_text("{{ messages }}")
    (model,) = schedule_of({"models": [f"{folder}/"]}).models.values()
    assert (model.name, model.family, model.billions) == ("my-model-1.5b", "My Model", 0.002)
    assert model.chat


@pytest.mark.parametrize(
    ("task", "filler", "quoted"),
    [
        ({}, "builtin", True),
        ({"source": "entailment_bank"}, "xquad", True),
        ({"source": "logicot", "kind": "reading"}, "builtin", False),
        ({"source": "hub", "dataset": "a/b"}, "builtin", False),
        ({"source": "hub", "dataset": "a/b", "quote_in_report": True}, "builtin", True),
        ({}, "file", False),
    ],
)
def test_a_report_quotes_only_what_may_be_passed_on(task, filler, quoted):
    text = {"source": filler} | ({"path": __file__} if filler == "file" else {})
    schedule = schedule_of({"tasks": [TASK | task], "out_of_domain": text})
    assert presentation.is_quoted(schedule, schedule.tasks["t"]) == quoted


def test_a_model_that_will_lack_the_named_measure_gets_a_warning():
    models = [MODEL, HOSTED | {"name": "h"}, HOSTED | {"name": "asked", "follow_up": True}]
    schedule = schedule_of(
        {"draws": 20, "models": models, "claims": {"measure": "accuracy_committed"}}
    )
    (warning,) = schedule.warnings
    assert re.fullmatch(r"Model h will be left out .* `follow_up: true` on it\.", warning)


def test_models_of_the_same_weights_differ_only_in_precision():
    half = MODEL | {"name": "half", "dtype": "bfloat16"}
    models = [MODEL, half, half | {"name": "other", "model": "c/d"}]
    models += [half | {"name": "later", "revision": "step9"}]
    assert presentation.precision_pairs(schedule_of({"models": models})) == [("m", "half")]


def test_a_template_argument_from_the_command_line_is_no_longer_text():
    model = MODEL | {"chat_template_kwargs": {"enable_thinking": "false", "effort": "low"}}
    found = schedule_of({"models": [model]}).models["m"].chat_template_kwargs
    assert found == {"enable_thinking": False, "effort": "low"}


def test_a_part_of_a_study_can_run_without_the_models_that_its_questions_name():
    questions = {"comparisons": [MINE], "claims": {"models": ["smollm2-360m"]}}
    assert list(schedule_of(BASE | questions | {"only_models": "pythia-70m"}).tasks) == [
        "entailment"
    ]


@pytest.mark.parametrize("name", ["open", "paper"])
def test_the_shipped_studies_have_many_draws_of_few_items(name):
    schedule = schedule_of(yaml.safe_load((ROOT / f"config/{name}.yaml").read_bytes()))
    assert schedule.study.draws >= 40
    assert all(task.items <= 20 for task in schedule.tasks.values())
    assert schedule.tasks["entailment_bank"].distractors


def test_a_model_can_have_its_own_shots_and_conditions():
    own = MODEL | {"name": "own", "shots": [2], "conditions": ["none", "answer_random"]}
    schedule = schedule_of({"tasks": [TASK], "models": [MODEL, own], "conditions": ["raw"]})
    assert {model: schedule.treatments(model) for model in schedule.models} == {
        "m": {"t": [(4, "raw"), (8, "raw")]},
        "own": {"t": [(0, "none"), (2, "answer_random")]},
    }
    assert presentation.figure_families(schedule) == {"figure2": "F", "figure3": None}


def test_only_tasks_leaves_out_the_models_that_run_none_of_them():
    schedule = schedule_of(BASE | {"only_tasks": "reading"})
    assert schedule.entries == tuple(e for e in schedule_of(BASE).entries if e.task == "reading")
    assert list(schedule.models) == ["smollm2-135m"]


def test_every_mistake_is_reported_at_once():
    models = [MODEL | {"revison": "x", "tasks": ["nope"]}, HOSTED | {"billions": -1}]
    with pytest.raises(StudyError) as caught:
        schedule_of(
            {"conditions": ["txt_in"], "tasks": [TASK | {"source": "folio"}], "models": models}
        )
    assert sorted(line.split(":")[0] for line in str(caught.value).splitlines()) == [
        *("config.conditions", "config.models", "config.models[0]", "config.models[0].tasks"),
        *("config.models[1].billions", "config.tasks[0]"),
    ]


def test_the_schema_and_the_manual_are_those_that_the_settings_give():
    for path, text in refresh_config.files().items():
        assert path.read_text("utf-8") == text, "Run python docs/refresh_config.py"


def test_the_schema_takes_the_shipped_configs_and_refuses_a_key_of_another_backend():
    schema = yaml.safe_load(refresh_config.SCHEMA.read_bytes())
    for path in (ROOT / "config").glob("*.yaml"):
        config = yaml.safe_load(path.read_bytes())
        jsonschema.validate(config | {"models": config["models"] or [MODEL]}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"models": [HOSTED | {"dtype": "int8"}]}, schema)


def test_the_schema_takes_one_value_for_a_list_and_keeps_its_bounds():
    schema = yaml.safe_load(refresh_config.SCHEMA.read_bytes())
    jsonschema.validate({"shots": 4, "conditions": "raw", "profile": {"scenes": 480}}, schema)
    for wrong in ({"shots": 65}, {"shots": [65]}, {"profile": {"scenes": 481}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, schema)
    assert not re.search(r"(?m)^ *[lg][et]:", refresh_config.SCHEMA.read_text("utf-8"))


KINDS_FILE = ROOT / "workflow/scripts/mimicry/kinds/__init__.py"
PACKAGES = {
    "sklearn": "scikit-learn",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "pydantic_core": "pydantic",
    "z3": "z3-solver",
    "torch": "pytorch",
    "matplotlib": "matplotlib-base",
    "seaborn": "seaborn-base",
}


def test_each_environment_names_what_its_scripts_import():
    """Finds a missing package without building the environments."""
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    pairs = re.findall(r'(?s)environment\("([\w-]+)"\).*?"../scripts/(\w+\.py)"', rules)
    pairs = [(f"{name}.yaml", script) for name, script in pairs]
    assert len(pairs) > 12
    jobs = [(environment, script, ()) for environment, script in pairs]
    extended = {KINDS_FILE, SCRIPTS / "mimicry/puzzles/cues.py"}  # These load plugins.
    jobs += [(e, s, ("mimicry.api",)) for e, s in pairs if extended.intersection(sources(s))]
    jobs += [("data.yaml", "load_examples.py", [s.module for s in SOURCES.values()])]
    jobs += [("data.yaml", "sample_filler.py", [s.module for s in FILLERS.values()])]
    jobs += [("follow-up.yaml", "follow_up.py", [BACKENDS["openai"].module])]
    jobs += [(f"{n}.yaml", "infer.py", [BACKENDS[n].module]) for n in ("transformers", "openai")]
    jobs += [("transformers-cuda.yaml", "infer.py", [BACKENDS["transformers"].module])]
    missing = set()
    for environment, script, modules in jobs:
        listed = yaml.safe_load((ROOT / "envs" / environment).read_text())["dependencies"]
        listed += listed.pop()["pip"] if "pip" in listed else []
        files = [SCRIPTS / script, *sources(script, *modules)]
        imported = {name.split(".")[0] for path in files for name in imported_names(path)}
        needed = {
            PACKAGES.get(n, n) for n in imported - sys.stdlib_module_names - {"mimicry", "job"}
        }
        needed -= {re.split("[ <>=]", dependency)[0] for dependency in listed}
        missing |= {(environment, package) for package in needed}
    # These read Parquet and workbooks, which only the job that loads a task does.
    assert {pair for pair in missing if pair[1] not in ("openpyxl", "pyarrow")} == set()
    assert not [pair for pair in missing if pair[0] == "data.yaml"]


def test_a_tasks_conditions_and_shots_replace_the_studys_and_a_model_narrows_them():
    task = TASK | {"shots": [2], "conditions": ["raw", "text_in"]}
    models = [MODEL, MODEL | {"name": "narrow", "conditions": ["none", "raw"]}]
    schedule = schedule_of({"conditions": ["chain_in"], "tasks": [task], "models": models})
    assert [entry.treatments for entry in schedule.entries] == [
        [(2, "raw"), (2, "text_in")],
        [(2, "raw")],
    ]


def test_only_draws_picks_from_the_studys_own():
    assert schedule_of({"draws": 9, "only_draws": [3, 4]}).draws["entailment"] == [3, 4]
    with pytest.raises(StudyError, match="no draw from 9 to 12"):
        schedule_of({"draws": 9, "only_draws": [9, 12]})


def test_a_tasks_draws_replace_the_studys():
    config = {"draws": 9, "tasks": [TASK, TASK | {"name": "few", "draws": 4}]}
    assert [*map(len, schedule_of(config).draws.values())] == [9, 4]
    assert schedule_of(config | {"only_draws": [3, 4]}).draws["few"] == [3]
    with pytest.raises(StudyError, match="few has no draw from 4 to 5"):
        schedule_of(config | {"only_draws": [4, 5]})
