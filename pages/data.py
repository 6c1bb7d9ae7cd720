"""Data: what did I load, what am I predicting, and is anything wrong with it?"""

import streamlit as st

from assess_app import running
from assess_app.shell import open_page
from assess_core.examples import EXAMPLES

workspace = open_page()
st.title("Data")
for example in EXAMPLES.values():
    if st.button(example.title, key=f"example.{example.key}"):
        running.load_example(workspace, example)
        running.start_assessment(workspace)
