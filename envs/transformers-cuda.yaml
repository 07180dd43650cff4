# For models with `gpus`. Plain `pytorch` can resolve to the CPU build, so the build is named.
# Not every Python has a CUDA build, so the solver picks one, and pip adds what builds on torch.
channels:
  - conda-forge
dependencies:
  - python>=3.12,<3.14
  - pytorch >=2.10,<2.15 cuda*
  - pip
  - pip:
      - accelerate>=1.10
      - huggingface_hub>=1
      - jinja2>=3.1
      - msgspec>=0.19
      - numpy>=2
      - peft>=0.18
      - psutil>=6
      - pydantic>=2.11
      - safetensors>=0.6
      - tqdm>=4.66
      - transformers>=5.17,<6
