name: lambda-arena-student
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jupyterlab>=4.4
  - ipywidgets>=8.1
  - matplotlib-base>=3.8
