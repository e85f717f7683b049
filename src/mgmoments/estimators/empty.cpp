// Delete this file when the folder has a source of its own.
