channels:
  - conda-forge
dependencies:
  - python=3.12
  - accelerate>=1.10
  - anyio>=4.4
  - huggingface_hub>=1
  - jinja2>=3.1
  - msgspec>=0.19
  - numpy>=2
  - openai>=2.29
  - peft>=0.18
  - psutil>=6
  - pydantic>=2.11
  - pytorch=2.13=cpu*
  - safetensors>=0.6
  - tqdm>=4.66
  - transformers>=5.17,<6
