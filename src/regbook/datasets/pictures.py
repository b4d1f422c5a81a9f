"""Gray pictures to blur and deblur: those that ship inside scikit-image, or your own."""

from importlib import import_module
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from regbook._checks.arrays import Matrix, as_floats
from regbook._checks.limits import check_size
from regbook._checks.scalars import check_count

__all__ = ["PICTURES", "gray_picture", "picture"]

# Each picture's name in scikit-image, and the square that is cut from it.
_SOURCES = {
    "cat": ("chelsea", np.s_[:, 90:390]),
    "camera": ("camera", np.s_[6:506, 6:506]),
    "astronaut": ("astronaut", np.s_[6:506, 6:506]),
    "coins": ("coins", np.s_[:300, 42:342]),
    "coffee": ("coffee", np.s_[:, 100:500]),
    "moon": ("moon", np.s_[6:506, 6:506]),
    "grass": ("grass", np.s_[6:506, 6:506]),
    "brick": ("brick", np.s_[6:506, 6:506]),
}
PICTURES = tuple(_SOURCES)
_MAX_NUMBERS = 200_000_000  # A phone's 50 million pixels, in RGBA.


def picture(name: str = "cat") -> Matrix:
    """Return a 100 × 100 gray picture, from 0 (black) to 1 (white).

    Each is a square cut from a photograph in scikit-image, averaged in blocks. `PICTURES` lists
    the names; the credits are scikit-image's. The `notebooks` extra installs that package.

    - `cat`: Chelsea, by Stefan van der Walt (CC0).
    - `camera`: by Lav Varshney (CC0).
    - `astronaut`: Eileen Collins, by NASA (public domain).
    - `coins`: Greek coins from Pompeii, Brooklyn Museum (no known copyright restrictions).
    - `coffee`: by Rachel Michetti (CC0).
    - `moon`: the Moon's surface (scikit-image names no source).
    - `grass`: by linolafett (CC0).
    - `brick`: from CC0Textures (CC0).

    >>> from regbook.datasets import picture
    >>> cat = picture("cat")
    >>> cat.shape, round(float(cat.mean()), 3)
    ((100, 100), 0.452)
    """
    if name not in PICTURES:
        raise ValueError(f"There is no picture {name!r}. Choose from {', '.join(PICTURES)}.")
    source, square = _SOURCES[name]
    return gray_picture(getattr(_scikit_image().data, source)()[square], max_size=100)


def gray_picture(image: ArrayLike, max_size: int = 200) -> Matrix:
    """Turn an image array into gray levels in [0, 1], at most `max_size` pixels along each side.

    `image` is rows × columns, with perhaps a last axis for gray, gray and alpha, RGB or RGBA, as
    `skimage.io.imread` returns it, or a Pillow image. Transparent parts become white. A large image
    is shrunk by averaging, and keeps its proportions. White is the type's largest value for 8- and
    16-bit unsigned integers, else 1 for values in [0, 1], else 255 for integers from 0 to 255. Any
    other values are stretched to fill [0, 1].

    The limit is 2 × 10⁸ numbers, pixels times channels. It needs scikit-image, as `picture` does.

    >>> import numpy as np
    >>> from regbook.datasets import gray_picture
    >>> red = np.full((300, 600, 3), (255, 0, 0), dtype=np.uint8)
    >>> gray = gray_picture(red, max_size=100)
    >>> gray.shape, round(float(gray[0, 0]), 2)
    ((50, 100), 0.21)
    """
    from PIL.Image import Image

    skimage = _scikit_image()
    max_size = check_count(max_size, "max_size")
    if isinstance(image, Image):
        size = image.width * image.height * len(image.getbands())
    else:
        size = getattr(image, "size", 0)
    cure = "Shrink it first, as with Pillow's image.thumbnail((2000, 2000))."
    check_size(size, "numbers in the image", cure, _MAX_NUMBERS)
    if isinstance(image, Image) and image.mode in ("P", "PA", "CMYK", "YCbCr", "HSV"):
        image = np.asarray(image.convert("RGBA"))  # Its own numbers are not gray levels or RGB.
    values = as_floats(image, "image")
    if values.ndim not in (2, 3) or np.atleast_3d(values).shape[2] > 4:
        raise ValueError(
            f"image has shape {values.shape}. Give rows × columns, or rows × columns × channels "
            "with at most 4 channels."
        )
    dtype = np.asarray(image).dtype
    if dtype.kind == "u" and dtype.itemsize <= 2:
        black, white = 0.0, float(np.iinfo(dtype).max)
    elif values.min() >= 0 and values.max() <= 1:
        black, white = 0.0, 1.0
    elif dtype.kind in "iu" and values.min() >= 0 and values.max() <= 255:
        black, white = 0.0, 255.0
    else:
        black, white = values.min(), values.max()
    channels = np.atleast_3d((values - black) / (white - black or 1))

    gray = skimage.color.rgb2gray(channels[..., :3]) if channels.shape[2] >= 3 else channels[..., 0]
    if channels.shape[2] in (2, 4):
        alpha = channels[..., -1]
        gray = alpha * gray + (1 - alpha)
    if max(gray.shape) > max_size:
        shape = [max(1, round(side * max_size / max(gray.shape))) for side in gray.shape]
        gray = skimage.transform.resize_local_mean(gray, shape)
    return np.asarray(np.clip(gray, 0, 1))


def _scikit_image() -> ModuleType:
    try:
        return import_module("skimage")
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "Pictures need scikit-image, which is not installed. Run `pip install scikit-image`, "
            'or `pip install ".[notebooks]"` in the folder of the book\'s source.',
            name="skimage",
        ) from error
