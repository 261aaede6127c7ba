packages:
  - contracts
  - packages/*
  - apps/*

onlyBuiltDependencies:
  - esbuild
