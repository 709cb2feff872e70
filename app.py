import streamlit as st

from explorer.ui.hosting.reloading import newest

server = newest("explorer.ui.server")
if st.runtime.exists():  # a host that runs this file as a script gets the app without its routes
    server.run()
else:
    app = st.App(server.run, routes=server.ROUTES, middleware=server.MIDDLEWARE)
