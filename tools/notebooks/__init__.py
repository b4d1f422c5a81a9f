"""The pages as notebooks, and what Binder, Colab and a laptop need to run them."""
