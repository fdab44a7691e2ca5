"""Publishes a trained folder to the Hub."""

import shutil
import tempfile
from pathlib import Path

from huggingface_hub import HfApi, RepoUrl
from huggingface_hub.errors import HfHubHTTPError
from transformers import AutoConfig, AutoTokenizer
from transformers.dynamic_module_utils import custom_object_save

from ..configuration_ernie_drop import ErnieDropConfig
from ..modeling_ernie_drop import ErnieDropForQuestionAnswering
from .model_card import render_model_card


def push(folder: str | Path, repo_id: str, private: bool = True) -> str:
    """Uploads the weights, tokenizer, code and model card in one commit, and returns the repo's URL.

    Nothing else in the folder is sent: predictions and training state may quote the user's data.
    """
    folder = Path(folder)
    if not (folder / "config.json").is_file():
        raise ValueError(f"{folder} is not a trained model's folder: it has no config.json.")
    if not isinstance(AutoConfig.from_pretrained(folder, trust_remote_code=False), ErnieDropConfig):
        raise ValueError(f"{folder} is not an Ernie model.")
    model = ErnieDropForQuestionAnswering.from_pretrained(folder)
    with tempfile.TemporaryDirectory() as name:
        staged = Path(name)
        custom_object_save(model, staged)
        AutoTokenizer.from_pretrained(folder).save_pretrained(staged)
        for path in [folder / "config.json", *folder.glob("model*.safetensors*"), *folder.glob("README.md")]:
            shutil.copy(path, staged)
        if not (staged / "README.md").exists():
            (staged / "README.md").write_text(render_model_card(repo_id, model.config, {}), encoding="utf-8")
        api = HfApi()
        url = _open_repo(api, repo_id, private)
        api.upload_folder(repo_id=url.repo_id, folder_path=staged, commit_message="Upload an Ernie model")
    return str(url)


def _open_repo(api: HfApi, repo_id: str, private: bool) -> RepoUrl:
    """An existing repo keeps its visibility, so a private push must not go into a public one."""
    try:
        return api.create_repo(repo_id, private=private)
    except HfHubHTTPError:
        # This raises again unless the repo exists.
        url = api.create_repo(repo_id, private=private, exist_ok=True)
    if private and not api.model_info(url.repo_id).private:
        raise ValueError(
            f"{url.repo_id} already exists and is public. To publish there, pass --public "
            "(--hub_public to run_drop.py)."
        )
    return url
