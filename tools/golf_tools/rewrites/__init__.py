"""The catalogue of rewrites, filed by topic. docs/architecture.md says how to add one."""
