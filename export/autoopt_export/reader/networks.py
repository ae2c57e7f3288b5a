"""The row finder, and the recognizer with its CTC head and its decoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from autoopt.reading.pixels import FULL_INK, ROW_HEIGHTS
from autoopt.reading.vocabulary import TOKENS

FRAMES = 3  # CTC frames for each column of features: a sum's limits crowd many tokens into few


def _convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Sequential):
    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


def _local(channels: int) -> _Residual:
    return _Residual(_convolution(channels, channels), _convolution(channels, channels))


def _wide(channels: int) -> _Residual:
    """Sees far along a row, to bridge the gaps between aligned columns."""
    along = nn.Conv2d(channels, channels, (3, 13), padding=(1, 6), groups=channels, bias=False)
    return _Residual(along, nn.BatchNorm2d(channels), _convolution(channels, channels))


def _image(ink: Tensor) -> Tensor:
    return ink[:, None].float() / FULL_INK


class Finder(nn.Module):
    """A U-Net. Its maps: on a centre line, mathematical, and log digit height, above and below."""

    def __init__(self, width: int = 16) -> None:
        super().__init__()
        self.size = [width]
        a, b, c, d, e = (width * factor for factor in (1, 2, 4, 6, 8))
        self.down = nn.ModuleList([
            nn.Sequential(_convolution(1, a, 2), _convolution(a, a)),
            nn.Sequential(_convolution(a, b, 2), _local(b)),
            nn.Sequential(_convolution(b, c, 2), _local(c)),
            nn.Sequential(_convolution(c, d, 2), _wide(d), _wide(d)),
            nn.Sequential(_convolution(d, e, 2), _wide(e), _wide(e)),
        ])  # fmt: skip
        self.narrow = nn.ModuleList(nn.Conv2d(i, o, 1) for i, o in ((e, d), (d, c), (c, b), (b, a)))
        self.up = nn.ModuleList([_wide(d), _wide(c), _convolution(b, b), _convolution(a, a)])
        self.head = nn.Conv2d(a, 5, 1)

    def forward(self, ink: Tensor) -> Tensor:
        x, skips = _image(ink), []
        for stage in self.down:
            skips.append(x := stage(x))
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = stage(functional.interpolate(narrow(x), scale_factor=2.0) + skip)
        return self.head(x).float()


def _waves(positions: Tensor, width: int) -> Tensor:
    rates = 1000 ** -torch.linspace(0, 1, width // 2, device=positions.device)
    angles = positions[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], 1)


def _heads(x: Tensor, parts: int) -> Tensor:
    """(batch, length, parts * width) to (parts, batch, heads, length, 32)."""
    return x.unflatten(2, (parts, x.shape[2] // parts // 32, 32)).permute(2, 0, 3, 1, 4)


def _attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None = None, causal: bool = False
) -> Tensor:
    if query.is_cuda:
        mixed = functional.scaled_dot_product_attention(query, key, value, mask, is_causal=causal)
    else:  # PyTorch's fused kernel trains three times more slowly on a CPU
        scores = (query * query.shape[3] ** -0.5) @ key.transpose(2, 3)
        mask = torch.ones(scores.shape[2:], dtype=torch.bool).tril() if causal else mask
        mixed = (scores if mask is None else scores.masked_fill(~mask, -1e4)).softmax(3) @ value
    return mixed.transpose(1, 2).flatten(2)


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.own = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.own_out = nn.Linear(width, width)
        self.feed = _Residual(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.ReLU(), nn.Linear(4 * width, width)
        )

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = _heads(self.own(x), 3)
        return self.feed(x + self.own_out(_attend(query, key, value)))


class _DecoderLayer(_Layer):
    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.query = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width))
        self.seen_out = nn.Linear(width, width)

    def step(
        self, x: Tensor, memory: Tensor, past: Tensor | None, mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        own = _heads(self.own(x), 3)
        known = own[1:] if past is None else torch.cat([past, own[1:]], 3)
        x = x + self.own_out(_attend(own[0], known[0], known[1], mask, causal=mask is None))
        # The hypotheses about one row share its memory, so their queries form one sequence.
        query = self.query(x).reshape(memory.shape[1], -1, x.shape[2])
        seen = _attend(_heads(query, 1)[0], memory[0], memory[1])
        return self.feed(x + self.seen_out(seen).reshape(x.shape)), known


class Encoder(nn.Module):
    """A strip of any listed height to CTC log-probabilities and the decoder's memory."""

    def __init__(self, width: int, layers: int, decoder_layers: int) -> None:
        super().__init__()
        a, b, c = width // 8, width // 4, width // 2
        self.convolutions = nn.Sequential(
            *(_convolution(1, a, 2), _convolution(a, a)),
            *(_convolution(a, b, 2), _local(b)),
            *(_convolution(b, c, 2), _local(c), _local(c)),
            _convolution(c, width, (2, 1)),
        )
        self.heights = nn.Embedding(2 * ROW_HEIGHTS[-1] // 16, width)
        self.pooled = nn.Sequential(nn.Linear(width, width), nn.LayerNorm(width))
        self.gate = nn.Parameter(torch.zeros(1))
        self.layers = nn.Sequential(*(_Layer(width) for _ in range(layers)), nn.LayerNorm(width))
        self.frame_weights = nn.Linear(width, FRAMES)
        self.frame_values = nn.Linear(width, FRAMES * c)
        self.frame_context = nn.Conv1d(c, c, 3, padding=1)
        self.frame_tokens = nn.Sequential(nn.LayerNorm(c), nn.Linear(c, len(TOKENS)))
        self.memory = nn.Linear(width, 2 * decoder_layers * width)
        nn.init.normal_(self.heights.weight, std=0.3)

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        grid = self.convolutions(_image(ink)).permute(0, 2, 3, 1)
        _, rows, columns, width = grid.shape
        # The AutoOpt paper's token: the whole picture, pooled, behind a gate that starts shut.
        summary = self.gate * self.pooled(grid.mean((1, 2)))[:, None]
        from_middle = 2 * torch.arange(rows, device=ink.device) - rows + ROW_HEIGHTS[-1] // 16
        grid = grid + self.heights(from_middle)[:, None]
        grid = grid + _waves(torch.arange(columns, device=ink.device), width)
        cells = self.layers(torch.cat([summary, grid.flatten(1, 2)], 1))

        grid = cells[:, 1:].unflatten(1, (rows, columns))
        weights = self.frame_weights(grid).softmax(1)[..., None]
        frames = (weights * self.frame_values(grid).unflatten(3, (FRAMES, -1))).sum(1).flatten(1, 2)
        frames = frames + self.frame_context(frames.transpose(1, 2)).relu().transpose(1, 2)
        memory = _heads(self.memory(cells), self.memory.out_features // width)
        return self.frame_tokens(frames).float().log_softmax(2), memory


class Decoder(nn.Module):
    """Log-probabilities after each token. `past` holds the keys and values of earlier tokens."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(TOKENS), width)
        self.layers = nn.ModuleList(_DecoderLayer(width) for _ in range(layers))
        self.tokens = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(TOKENS)))

    def forward(
        self, tokens: Tensor, memory: Tensor, past: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        earlier = 0 if past is None else past.shape[3]
        places = torch.arange(earlier + tokens.shape[1], device=tokens.device)
        own = torch.arange(tokens.shape[1], device=tokens.device) + earlier
        mask = None if past is None else places <= own[:, None]
        x = self.embedding(tokens) + _waves(own, self.embedding.embedding_dim)
        present = []
        for i, (layer, seen) in enumerate(zip(self.layers, memory.split(2), strict=True)):
            assert isinstance(layer, _DecoderLayer)
            x, known = layer.step(x, seen, None if past is None else past[2 * i : 2 * i + 2], mask)
            present.append(known)
        return self.tokens(x).float().log_softmax(2), torch.cat(present)


class Recognizer(nn.Module):
    def __init__(self, width: int = 256, layers: int = 4, decoder_layers: int = 3) -> None:
        super().__init__()
        self.size = [width, layers, decoder_layers]
        self.encoder = Encoder(width, layers, decoder_layers)
        self.decoder = Decoder(width, decoder_layers)

    def forward(self, ink: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        frames, memory = self.encoder(ink)
        return frames, self.decoder(tokens, memory)[0]
