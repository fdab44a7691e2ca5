"""Builders of tiny random encoders and models. Nothing here downloads."""

import functools
import string

import torch
from transformers import AutoConfig, AutoModel, BertTokenizer

from modeling_ernie import ErnieDropConfig, ErnieDropForQuestionAnswering

WORDS = """
a after all and answer at before between by carried days did difference farm fewer field first for from goal
goals green had has how in is it kicked labor last longest many march may more of on opened or party people
percent reform scored seats than the there to total town was were what when which who win won yard yards year
years
"""


@functools.cache
def make_tokenizer():
    """An uncased WordPiece tokenizer that spells out the words it lacks."""
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *string.punctuation, *WORDS.split()]
    pieces += [f"##{letter}" for letter in letters]
    return BertTokenizer(vocab={piece: index for index, piece in enumerate(dict.fromkeys(pieces))})


def encoder_config(kind="bert", **changes):
    settings = {
        "vocab_size": len(make_tokenizer()),
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "max_position_embeddings": 512,
        "pad_token_id": 0,
        # Wider than the usual 0.02, under which attention is near uniform and a wrong mask goes unseen.
        "initializer_range": 0.2,
    }
    settings["hidden_dim" if kind == "distilbert" else "intermediate_size"] = 64
    if kind == "electra":
        settings["embedding_size"] = 16
    if kind == "modernbert":
        settings |= {"local_attention": 8, "cls_token_id": 2, "sep_token_id": 3}
        settings |= {"bos_token_id": 2, "eos_token_id": 3}
    return AutoConfig.for_model(kind, **settings | changes)


def save_encoder(folder, kind="bert", **changes):
    torch.manual_seed(0)
    AutoModel.from_config(encoder_config(kind, **changes)).save_pretrained(folder)
    make_tokenizer().save_pretrained(folder)
    return folder


def make_model(kind="bert", read_once=True, operations=None, seed=0, second_look=False, **encoder_changes):
    """An untrained model in evaluation mode, whose heads have clear preferences."""
    torch.manual_seed(seed)
    config = ErnieDropConfig(
        encoder_config(kind, **encoder_changes),
        read_once=read_once,
        operations=operations,
        head_size=16,
        second_look=second_look,
        special_token_ids=[2, 3, 0],
    )
    model = ErnieDropForQuestionAnswering(config)
    for layer in model.heads.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.reset_parameters()
    return model.eval()
