"""Which predictive model to trust, and how well it will really do.

`__init__.pyi` lists the public API. Its names are imported on first use, so that importing the package
loads neither scikit-learn nor SciPy.
"""

import lazy_loader

__version__ = "1.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
