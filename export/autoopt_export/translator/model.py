"""A Llama-style language model with low-rank adapters, scored on its answers alone."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import (
    AutoModelForCausalLM,
    LlamaConfig,
    LlamaForCausalLM,
    PreTrainedTokenizerFast,
)

from autoopt.translator.prompt import compact, prompt
from autoopt_export.byte_tokenizer import train_tokenizer
from autoopt_export.checkpoints import replacing_files
from autoopt_export.training import IGNORED, Learner, first_process_first
from autoopt_export.translator.terms import Pair

LONGEST_ANSWER = 1024


class LowRank(nn.Module):
    """A frozen linear layer plus the learned product `b @ a`, which starts at zero (LoRA)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.a = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.b = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.frozen(inputs) + inputs @ self.a.T @ self.b.T


class Translator(Learner[Pair]):
    """With a `rank` of 0 every weight is trained, as in the paper."""

    def __init__(self, base: str | Path, rank: int, instruction: str = "") -> None:
        super().__init__()
        self.instruction = instruction
        # The generic class follows tokenizer.json to the letter, as the GGUF conversion does.
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(base)
        # On a CPU the fused attention takes a quarter of a step at these lengths.
        attention = "sdpa" if torch.accelerator.is_available() else "eager"
        self.language = AutoModelForCausalLM.from_pretrained(
            base, dtype=torch.float32, attn_implementation=attention
        )
        if rank:
            self.language.requires_grad_(False)
            layers = self.language.model.layers
            for name, layer in list(layers.named_modules()):
                if isinstance(layer, nn.Linear):
                    layers.set_submodule(name, LowRank(layer, rank))

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Translator":
        return cls(settings["base"], settings["rank"], settings["instruction"])

    def adapters(self) -> dict[str, LowRank]:
        """Each adapter under the name of the weight that it changes."""
        modules = self.language.named_modules()
        return {f"{name}.weight": part for name, part in modules if isinstance(part, LowRank)}

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)

    def question(self, latex: str) -> list[int]:
        text = prompt(compact(latex), self.instruction)
        return [self.language.config.bos_token_id, *self.encode(text)]

    def collate(self, pairs: list[Pair]) -> dict[str, torch.Tensor]:
        end, rows, labels = self.language.config.eos_token_id, [], []
        for pair in pairs:
            question, answer = self.question(pair.latex), [*self.encode(pair.pyomo), end]
            rows.append(torch.tensor(question + answer[:-1]))
            labels.append(torch.tensor([IGNORED] * (len(question) - 1) + answer))
        # Padding follows the text, where causal attention never looks, so it needs no mask.
        return {
            "inputs": nn.utils.rnn.pad_sequence(rows, True, end),
            "labels": nn.utils.rnn.pad_sequence(labels, True, IGNORED),
        }

    def scores(self, inputs: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        """The logits at the answers' positions; the head is too large to run at the others."""
        hidden = self.language.model(input_ids=inputs, use_cache=False).last_hidden_state
        return self.language.lm_head(hidden[labels != IGNORED])

    def write(self, latex: str) -> str:
        """The greedy answer, under no grammar."""
        question = torch.tensor([self.question(latex)], device=self.language.device)
        end = self.language.config.eos_token_id
        tokens = self.language.generate(
            question,
            attention_mask=torch.ones_like(question),
            do_sample=False,
            max_new_tokens=LONGEST_ANSWER,
            eos_token_id=end,
            pad_token_id=end,
        )
        return self.tokenizer.decode(tokens[0, question.shape[1] :], skip_special_tokens=True)


def random_base(folder: Path, pairs: list[Pair]) -> Path:
    """A two-layer model in a publisher's format, made once for a run."""
    with first_process_first():
        if not folder.exists():
            tokenizer = train_tokenizer((text for pair in pairs for text in pair), 320)
            config = LlamaConfig(
                vocab_size=len(tokenizer),
                hidden_size=64,
                intermediate_size=128,
                num_hidden_layers=2,
                num_attention_heads=4,
                num_key_value_heads=2,
                initializer_range=0.1,
                # Positions are stretched and the head is untied, as in DeepSeek-Coder.
                rope_parameters={"rope_type": "linear", "factor": 4.0, "rope_theta": 1e4},
                bos_token_id=tokenizer.bos_token_id,
                eos_token_id=tokenizer.eos_token_id,
            )
            with torch.random.fork_rng(), replacing_files(folder) as draft:
                LlamaForCausalLM(config).save_pretrained(draft)
                tokenizer.save_pretrained(draft)
    return folder
