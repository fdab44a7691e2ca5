"""`ernie-drop push`: publish a model to the Hub."""

import argparse

from modeling_ernie import DEFAULT_MODEL
from modeling_ernie.training import publishing

from .loading import check_model_folder, silence_transformers


def run(arguments: argparse.Namespace) -> int:
    if arguments.model:
        check_model_folder(arguments.model)
    silence_transformers()

    print(publishing.push(arguments.model or DEFAULT_MODEL, arguments.repo_id, private=not arguments.public))
    return 0
