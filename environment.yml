# The programs that build the book, beside the Python that .python-version names.
# The Python packages are in requirements.txt.
channels:
  - conda-forge
dependencies:
  - pip
  - quarto=1.9.38
  - nodejs=26
