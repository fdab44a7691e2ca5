"""Publishes a trained folder to the Hub."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import HfApi, RepoUrl, get_token
from huggingface_hub.errors import HfHubHTTPError, HTTPError
from transformers import AutoTokenizer
from transformers.dynamic_module_utils import custom_object_save
from transformers.utils import SAFE_WEIGHTS_NAME

from ..checkpoint_files import check_tokenizer
from ..modeling_ernie_drop import ErnieDropForQuestionAnswering
from ..processing_ernie_drop import ErnieDropProcessor
from ..request_format import Query
from .model_card import lineage, loading_by, render_model_card

_HANDLER = Path(__file__).parents[1] / "handler.py"
# Inference Endpoints install these over their own, older versions.
_REQUIREMENTS = "torch>=2.11\ntransformers>=5.17\n"


def push(folder: str | Path, repo_id: str, private: bool = True) -> str:
    """Uploads the weights, tokenizer, code and model card in one commit, and returns the repo's URL.

    Nothing else in the folder is sent: predictions and training state may quote the user's data.
    """
    folder = Path(folder)
    if not (folder / "config.json").is_file():
        raise ValueError(f"{folder} is not a trained model's folder: it has no config.json.")
    model = ErnieDropForQuestionAnswering.from_pretrained(folder)
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    check_tokenizer(tokenizer, model.config.encoder_config)
    url, own_card = open_repo(repo_id, private), folder / "README.md"
    card = (
        loading_by(own_card.read_text(encoding="utf-8"), url.repo_id)
        if own_card.exists()
        else render_model_card(url.repo_id, model.config, {}, lineage(str(folder)))
    )
    with tempfile.TemporaryDirectory() as name:
        staged = Path(name)
        custom_object_save(model, staged)
        _add_endpoint_files(staged)
        # With the tokenizer comes the processor's own config: an older config.json does not name it.
        ErnieDropProcessor(tokenizer).save_pretrained(staged)
        for file_name in ("config.json", SAFE_WEIGHTS_NAME):
            shutil.copy(folder / file_name, staged)
        (staged / "README.md").write_text(card, encoding="utf-8")
        with _hub(url.repo_id) as api:
            api.upload_folder(repo_id=url.repo_id, folder_path=staged, commit_message="Upload an Ernie model")
            # Creating a repo that exists leaves its visibility as it was.
            if not private and api.model_info(url.repo_id).private:
                api.update_repo_settings(url.repo_id, private=False)
    return str(url)


def _add_endpoint_files(folder: Path) -> None:
    shutil.copy(_HANDLER, folder)
    custom_object_save(Query, folder)
    (folder / "requirements.txt").write_text(_REQUIREMENTS, encoding="utf-8")


def open_repo(repo_id: str, private: bool) -> RepoUrl:
    """Creates the repo if need be, and makes sure that a push can go into it."""
    if get_token() is None:
        raise ValueError("There is no Hub token. Run `hf auth login`, or set HF_TOKEN.")
    with _hub(repo_id) as api:
        try:
            return api.create_repo(repo_id, private=private)
        except HfHubHTTPError:
            # This raises again unless the repo exists.
            url = api.create_repo(repo_id, private=private, exist_ok=True)
        api.auth_check(url.repo_id, write=True)
        if private and not api.model_info(url.repo_id).private:
            raise ValueError(
                f"{url.repo_id} already exists and is public. To publish there, pass --public "
                "(--hub_public to run_drop.py)."
            )
        return url


@contextmanager
def _hub(repo_id: str) -> Iterator[HfApi]:
    """The client's errors run to several lines, and those of the connection are no `OSError`."""
    try:
        yield HfApi()
    except HTTPError as error:
        raise OSError(f"Cannot push to {repo_id}: {' '.join(str(error).split())}") from error
