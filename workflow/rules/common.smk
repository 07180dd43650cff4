import json
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(str(workflow.current_basedir)).parent / "scripts"))

from mimicry.analysis.display import OTHER_MEASURES, Display
from mimicry.command.narrator import Narrator
from mimicry.core.errors import StudyError
from mimicry.core.events import FOR_USER
from mimicry.core.paths import ROOT
from mimicry.core.seeding import digest
from mimicry.data.catalog import DOWNLOADED, DOWNLOADS, FILLERS, SOURCES
from mimicry.inference.backends import BACKENDS
from mimicry.study.defaults import named_after
from mimicry.study.fingerprint import SCRIPTS, contents, fingerprint, sources
from mimicry.study.plan import Plan
from mimicry.study.plugin_files import edited
from mimicry.study.processes import prepare_jobs
from mimicry.study.stamps import lock, stamp_file
from mimicry.study.start import check_start
from mimicry.study.summary import summary

try:
    PLAN = Plan(named_after(workflow.configfiles) | config)
except StudyError as error:
    sys.exit(f"Error: {error}")

config.update(PLAN.config, extensions=PLAN.extensions)
TASK_FIGURES = ["summary", "figure2", "figure3", "figure4", "swap", "likelihood"]
FIGURES = ["profile", "profile_sizes"] if PLAN.profile else []
FIGURES += TASK_FIGURES if PLAN.tasks else []
# Figures 2-4 are also drawn for the accuracy that the verdicts do not rest on.
(OTHER_MEASURE,) = (name for name, m in OTHER_MEASURES.items() if m != PLAN.study.claims.measure)
OTHER_FIGURES = [f"figure{number}_{OTHER_MEASURE}" for number in (2, 3, 4) if PLAN.tasks]
NARRATED = "mimicry" in workflow.output_settings.log_handler_settings
DEFAULT_RESOURCES = workflow.resource_settings.default_resources
prepare_jobs()
if NARRATED:
    logger.info("Planning", extra={"narrator": Narrator(PLAN, workflow)})


pathvars:
    study=PLAN.folder,
    published="results/published",


def one_of(names):
    return "|".join(map(re.escape, sorted(names))) or "(?!)"


wildcard_constraints:
    task=one_of(PLAN.tasks),
    model=one_of(PLAN.models),
    shard=r"\d+",


def constant(value):
    """A param that Snakemake must not search for wildcards, as it holds users' text."""
    return lambda wildcards: value


def stamp(rule, *shipped, module=lambda wildcards: None, folder=PLAN.folder):
    """An input that is newer than a job's outputs once its params or its code have changed.

    The code is the rule's script and all that it imports. `shipped` names other files of ours
    that it reads, and `module` gives the backend or source that it imports by name.
    """

    def path(wildcards):
        declared = getattr(rules, rule)
        params = {k: v(wildcards) if callable(v) else v for k, v in declared.params.items()}
        script = str(ROOT / "workflow/rules" / (declared.rule.script or "common.smk"))
        modules, extensions = [*filter(None, [module(wildcards)])], None
        if params.get("plugins", True) and SCRIPTS / "mimicry/kinds/__init__.py" in sources(script):
            plugins, notes, conditions = PLAN.extensions.values()
            extensions = [contents(*plugins), edited(Path(notes)), conditions]
            modules += ["mimicry.api"] if plugins else []
        code = fingerprint(script, *shipped, modules=tuple(modules))
        # A cluster's job runs under the lock of the process that submitted it.
        executing = workflow.executor_plugin and not workflow.dryrun
        file = stamp_file(
            # Each has a folder, since Snakemake lists a folder once and would miss later stamps.
            Path(folder, ".stamps", "-".join([rule, *wildcards]), "hash"),
            digest(json.dumps(params, default=str), code, extensions),
            may_write=executing and (not workflow.is_main_process or lock(folder)),
        )
        triggers = {trigger.name for trigger in workflow.rerun_triggers}
        return file if "PARAMS" in triggers else ancient(file)

    return path


def environment(name):
    """Snakemake would take a brace in the workflow's path for a wildcard."""
    return str(ROOT / "envs" / f"{name}.yaml").replace("{", "{{").replace("}", "}}")


def downloads(source):
    """Their checksums fix them, so their dates do not matter."""
    return [ancient(f"{DOWNLOADED}/{name}") for name in source.downloads]


def source_of(wildcards):
    return SOURCES[PLAN.tasks[wildcards.task].source]


def task_settings(wildcards):
    return PLAN.tasks[wildcards.task].result_fields()


def draw_count(wildcards):
    return PLAN.draw_count(PLAN.tasks[wildcards.task])


def backend_module(wildcards):
    return BACKENDS[PLAN.models[wildcards.model].backend].module


def default_resource(name):
    """A rule that sets a resource loses what `--default-resources` gave it."""
    given = dict(argument.split("=", 1) for argument in getattr(DEFAULT_RESOURCES, "args", ()))
    return given.get(name, "").strip("'\"") or None


def partition(wildcards):
    return PLAN.partition(wildcards.model) or default_resource("slurm_partition")


def gpu_model(wildcards):
    """Slurm's executor gives a GPU to any job that names a type."""
    wanted = PLAN.gpu_model(wildcards.model) or default_resource("gpu_model")
    return wanted if PLAN.gpus(wildcards.model) else None


def prompt_files(tasks):
    return expand("<study>/prompts/{task}.jsonl", task=tasks)


def checked_against_kept(wildcards):
    tasks = filter(PLAN.kept_on, PLAN.treatments[wildcards.model])
    return [f"<study>/prompts/{task}.checked" for task in tasks]


def shard_files(models, suffix):
    return [
        f"<study>/replies/{model}/{shard}.{suffix}"
        for model in models
        for shard in range(PLAN.models[model].shards)
    ]


def model_params():
    """All that decides a model's replies. The script takes its other settings from the config."""
    return {
        "model": lambda wildcards: PLAN.models[wildcards.model].result_fields(),
        "shards": lambda wildcards: PLAN.models[wildcards.model].shards,
        "treatments": lambda wildcards: PLAN.treatments[wildcards.model],
        "budgets": lambda wildcards: PLAN.reply_budgets(wildcards.model),
        "condition_budgets": lambda wildcards: PLAN.condition_budgets(wildcards.model),
        "cache": constant(PLAN.study.cache),
    }


def reply_files(wildcards):
    followed = PLAN.follows_up(wildcards.model)
    return shard_files([wildcards.model], "followed.jsonl" if followed else "jsonl")


def figure_files(name, tasks=(), study=PLAN.study.study):
    """The study's own figure, and then the same figure for each task."""
    stem = f"results/{study}/figures/{name}"
    shown = report(f"{stem}.png", f"../report/{name}.rst", f"Figures: {study}")
    of_tasks = expand(
        f"results/{study}/figures/tasks/{{task}}/{name}.{{suffix}}",
        task=tasks,
        suffix=["pdf", "png", "tex", "txt"],
    )
    has_other = tasks and f"{name}_{OTHER_MEASURE}" in OTHER_FIGURES
    other = [f"{stem}_{OTHER_MEASURE}.{end}" for end in ("pdf", "png", "tex", "txt") if has_other]
    return [f"{stem}.pdf", shown, f"{stem}.tex", f"{stem}.txt", *of_tasks, *other]


def published_files(wildcards):
    """Every study shares these, so they are left to any other run that is making them."""
    names = ["tables/table2.md", *(f"figures/figure{number}.pdf" for number in (2, 3, 4))]
    return [f"<published>/{name}" for name in names] if lock("results/published") else []


onstart:
    due = list(workflow.dag.needrun_jobs())
    models = [job.wildcards.model for job in due if job.rule is rules.infer.rule]
    try:
        check_start(PLAN, models)
    except StudyError as error:
        logger.error(str(error), extra=FOR_USER)
        sys.exit(1)
    for warning in PLAN.warnings:
        logger.warning(warning, extra=FOR_USER)
    logger.info(f"Study: {PLAN.folder}", extra={"steps": len(due), "models_to_run": models})


onsuccess:
    if not NARRATED and "report_page" in {job.name for job in workflow.dag.jobs}:
        print(summary(Path(PLAN.folder), Display(**PLAN.display)), file=sys.stderr)
