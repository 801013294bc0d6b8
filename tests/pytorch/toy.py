"""A tiny RoBERTa with random weights, saved as the hub publishes one, and a reader on it."""

from dataclasses import asdict

import torch
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing
from transformers import RobertaConfig, RobertaForMaskedLM

from antecede.resolvers.decoder.weights import PRIORS
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.weights import WEIGHTS_FILE, save_weights
from antecede.training.reader.model import Reader


def toy_roberta(folder):
    torch.manual_seed(0)
    tokenizer = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(
        ["Ana met a nurse. She smiled."] * 3, 300, special_tokens=special, show_progress=False
    )
    tokenizer.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
    config = RobertaConfig(
        vocab_size=300,
        hidden_size=64,
        num_hidden_layers=3,
        num_attention_heads=4,
        intermediate_size=256,
        max_position_embeddings=514,
        initializer_range=0.12,
        attn_implementation="eager",
    )
    model = RobertaForMaskedLM(config).eval()
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return model


def toy_reader(folder, source):
    """The folder of an untrained reader on the toy encoder."""
    torch.manual_seed(0)
    size = Size(source, 3, 64, 4, 300, 1e-12, rank=8, window=128, left=16, right=4)
    folder.mkdir()
    save_weights(folder / WEIGHTS_FILE, Reader(size).trained())
    settings = ModelFolder.open(SHIPPED / "standard").settings
    model = ModelFolder(
        folder, settings | {"reader": asdict(size), "decoder": PRIORS, "words_read": 0}
    )
    model.save()
    return model
