from setuptools import find_packages, setup

DOCUMENTS = ["beautifulsoup4>=4.13", "lxml", "mammoth>=1.11", "pdfplumber>=0.11.6"]
DEMO = ["gradio>=6", *DOCUMENTS]
SERVE = ["fastapi", "fastapi-offline", "uvicorn"]
HAYSTACK = ["haystack-ai>=3"]
# A new release of a checker brings new rules, so these move only on purpose.
CHECKERS = ["mypy~=2.5.0", "ruff~=0.17.8", "types-openpyxl", "types-psutil", "types-tqdm"]
TESTS = ["hypothesis", "pint", "playwright", "pytest", "tensorboard", "text2num>=3"]
BENCHMARKS = ["matplotlib", "onnx", "onnxruntime>=1.32", "psutil"]

setup(
    name="ernie-drop",
    version="0.1.0",
    description="A small, fast reader that counts, computes and compares, and shows its working",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=["modeling_ernie", "modeling_ernie.*", "pipelines", "pipelines.*"]),
    py_modules=["run_drop"],
    package_data={
        "modeling_ernie": ["py.typed", "checkpoint/*", "training/replay.zip"],
        "pipelines": ["py.typed"],
    },
    include_package_data=False,
    install_requires=[
        "accelerate",
        "datasets>=4",
        "evaluate",
        "huggingface-hub",  # Each transformers release sets its own range.
        "numpy",
        "openpyxl",
        "pyarrow",
        "pyyaml",
        "safetensors",
        "scipy",
        "torch>=2.11",
        "tqdm",
        "transformers>=5.17",
    ],
    extras_require={
        "benchmarks": [*BENCHMARKS, *SERVE],
        "demo": DEMO,
        "documents": DOCUMENTS,
        "serve": SERVE,
        "haystack": HAYSTACK,
        "dev": [*DEMO, *SERVE, *HAYSTACK, *CHECKERS, *TESTS, *BENCHMARKS],
    },
    entry_points={"console_scripts": ["ernie-drop = pipelines.cli:main"]},
)
