"""Nougat's Swin encoder and mBART decoder, with one more token from a ResNet behind a gate."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import (
    DonutSwinConfig,
    MBartConfig,
    PreTrainedTokenizerFast,
    ResNetConfig,
    ResNetModel,
    VisionEncoderDecoderConfig,
    VisionEncoderDecoderModel,
)

from autoopt.errors import InputError
from autoopt.paper.picture import pixels
from autoopt_export.byte_tokenizer import train_tokenizer
from autoopt_export.checkpoints import replacing_files
from autoopt_export.labels import Labelled
from autoopt_export.training import IGNORED, Learner, first_process_first


class PictureReader(Learner[Labelled]):
    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.size = settings["width"], settings["height"]
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(settings["nougat"])
        nougat = VisionEncoderDecoderModel.from_pretrained(settings["nougat"], dtype=torch.float32)
        self.swin, self.decoder = nougat.encoder, nougat.decoder
        self.resnet = ResNetModel.from_pretrained(settings["resnet"], dtype=torch.float32)
        width = self.decoder.config.d_model
        pooled = self.resnet.config.hidden_sizes[-1]
        self.project = nn.Sequential(nn.Linear(pooled, width), nn.LayerNorm(width))
        # At zero the new token is empty, so training starts from what Nougat already knows.
        self.gate = nn.Parameter(torch.zeros(1))
        self.start, self.end = self.tokenizer.bos_token_id, self.tokenizer.eos_token_id
        self.longest = self.decoder.config.max_position_embeddings

    def encode(self, pixels: torch.Tensor) -> torch.Tensor:
        summary = self.gate * self.project(self.resnet(pixels).pooler_output.flatten(1))
        return torch.cat([summary[:, None], self.swin(pixels).last_hidden_state], dim=1)

    def scores(self, inputs: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        tokens = nn.functional.pad(labels[:, :-1], (1, 0), value=self.start)
        tokens = tokens.masked_fill(tokens == IGNORED, self.end)
        memory = self.encode(inputs)
        result = self.decoder(input_ids=tokens, encoder_hidden_states=memory, use_cache=False)
        return result.logits[labels != IGNORED]

    def labels(self, example: Labelled) -> torch.Tensor:
        tokens = self.tokenizer.encode(example.latex, add_special_tokens=False)
        if len(tokens) >= self.longest:
            raise InputError(f"The LaTeX of {example.picture} is over {self.longest} tokens long.")
        return torch.tensor([*tokens, self.end])

    def collate(self, examples: list[Labelled]) -> dict[str, torch.Tensor]:
        pictures = [torch.from_numpy(pixels(each.page(), *self.size)) for each in examples]
        labels = nn.utils.rnn.pad_sequence(list(map(self.labels, examples)), True, IGNORED)
        return {"inputs": torch.stack(pictures), "labels": labels}


def random_bases(folder: Path, examples: list[Labelled]) -> tuple[Path, Path]:
    """A miniature Nougat and ResNet in their publishers' formats, made once for a run."""
    nougat, resnet = folder / "nougat", folder / "resnet"
    with first_process_first():
        if not resnet.exists():
            tokenizer = train_tokenizer((example.latex for example in examples), 320)
            # The windows do not divide the picture, as Nougat's do not divide the paper's.
            swin = DonutSwinConfig(
                embed_dim=16, depths=[1, 2], num_heads=[1, 2], window_size=3, drop_path_rate=0.0
            )
            mbart = MBartConfig(
                vocab_size=len(tokenizer),
                d_model=32,
                decoder_layers=2,
                decoder_attention_heads=2,
                decoder_ffn_dim=64,
                max_position_embeddings=256,
                scale_embedding=True,
                tie_word_embeddings=False,
                dropout=0.0,
                init_std=0.1,
            )
            both = VisionEncoderDecoderConfig.from_encoder_decoder_configs(swin, mbart)
            convolutions = ResNetConfig(embedding_size=8, hidden_sizes=[16, 32], depths=[1, 1])
            with torch.random.fork_rng():
                with replacing_files(nougat) as draft:
                    VisionEncoderDecoderModel(both).save_pretrained(draft)
                    tokenizer.save_pretrained(draft)
                with replacing_files(resnet) as draft:
                    ResNetModel(convolutions).save_pretrained(draft)
    return nougat, resnet
