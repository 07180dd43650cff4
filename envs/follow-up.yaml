channels:
  - conda-forge
dependencies:
  - python=3.12
  - anyio>=4.4
  - chardet>=7.4
  - lark>=1.2
  - msgspec>=0.19
  - openai>=2.29
  - pandas>=2.2
  - psutil>=6
  - pydantic>=2.11
  - pysbd>=0.3.4
  - pyyaml>=6
  - tqdm>=4.66
  - z3-solver>=4.13
