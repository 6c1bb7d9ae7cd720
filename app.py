"""The dashboard's entry point: `streamlit run app.py`."""

from assess_app.shell import run

run()
