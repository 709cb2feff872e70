from explorer.ui.hosting.reloading import newest

newest("explorer.ui.shell").run()
