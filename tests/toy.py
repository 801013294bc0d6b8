"""A tiny RoBERTa with random weights, saved as the hub publishes one."""

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaForMaskedLM


def toy_roberta(folder):
    torch.manual_seed(0)
    tokenizer = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(
        ["Ana met a nurse. She smiled."] * 3, 300, special_tokens=special, show_progress=False
    )
    config = RobertaConfig(
        vocab_size=300,
        hidden_size=64,
        num_hidden_layers=3,
        num_attention_heads=4,
        intermediate_size=128,
        max_position_embeddings=514,
        initializer_range=0.12,
        attn_implementation="eager",
    )
    model = RobertaForMaskedLM(config).eval()
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return model
