from explorer.ui import shell

shell.run()
