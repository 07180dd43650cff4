channels:
  - conda-forge
dependencies:
  - python=3.12
  - anyio>=4.4
  - msgspec>=0.19
  - openai>=2.29
  - psutil>=6
  - pydantic>=2.11
  - tqdm>=4.66
