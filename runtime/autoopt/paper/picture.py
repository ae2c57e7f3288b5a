"""The paper's preparation of a picture, shared by training and inference."""

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

# Both encoders were first trained on ImageNet, with these statistics.
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)
# The paper raises the contrast, and does not say how far.
_CONTRAST = 1.5


def pixels(picture: Image.Image, width: int, height: int) -> np.ndarray:
    """Fitted to the size, centred on white, with more contrast and an unsharp mask: (3, h, w)."""
    scale = min(width / picture.width, height / picture.height)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    fitted = picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)
    left, top = (width - size[0]) // 2, (height - size[1]) // 2
    border = left, top, width - size[0] - left, height - size[1] - top
    page = ImageEnhance.Contrast(ImageOps.expand(fitted, border, "white")).enhance(_CONTRAST)
    values = np.asarray(page.filter(ImageFilter.UnsharpMask()), np.float32) / 255
    return np.ascontiguousarray(((values - _MEAN) / _DEVIATION).transpose(2, 0, 1))
