"""The rules a workspace works under: who may ask, each channel's limits, and what has been spent."""
