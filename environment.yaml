# Runs Snakemake itself. With --use-conda, it builds each job's environment from envs/.
name: logic-or-mimicry
channels:
  - conda-forge
dependencies:
  - python=3.12
  - conda=26.1.1
  - chardet>=7.4
  - filelock>=3.15
  - huggingface_hub>=1
  - lark>=1.2
  - msgspec>=0.19
  - psutil>=6
  - pyarrow>=18
  - pydantic>=2.11
  - pysbd>=0.3.4
  - pyyaml>=6
  - z3-solver>=4.13
  - pip
  - pip:
      - snakemake[reports]>=9.27,<10
      - snakemake-executor-plugin-slurm>=2.6.1
