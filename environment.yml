name: lambda-arena
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jupyterlab>=4.4
  - nbgrader>=0.9.5,<0.10
  - ipywidgets>=8.1
  - matplotlib-base>=3.8
  - pytest
  - nbval
  - hypothesis
  - pip
  - pip:
      - -e .[site,slides,test]
