"""The Qt front end. Widgets run on the main thread, and games on the thread in `session`."""
