package org.countersign.core.dependency;

/** One file of each format, with the versions that it pins and the gaps that it leaves. */
enum Sample {
  POM(
      "pom.xml",
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <project xmlns="http://maven.apache.org/POM/4.0.0">
        <parent><groupId>org.base</groupId><artifactId>parent</artifactId><version>7</version></parent>
        <artifactId>app</artifactId>
        <properties><major>2</major><log.version>${major}.14.1</log.version><web.version>1.0</web.version></properties>
        <dependencyManagement><dependencies>
          <dependency><groupId>org.a</groupId><artifactId>held</artifactId><version>[3.1]</version></dependency>
        </dependencies></dependencyManagement>
        <dependencies>
          <dependency><groupId>org.a</groupId><artifactId>log</artifactId><version>${log.version}</version>
            <exclusions><exclusion><groupId>org.a</groupId><artifactId>out</artifactId></exclusion></exclusions>
          </dependency>
          <!-- <dependency><groupId>org.a</groupId><artifactId>gone</artifactId></dependency> -->
          <dependency><groupId>org.a</groupId><artifactId>held</artifactId></dependency>
          <dependency><groupId>org.a</groupId><artifactId>open</artifactId><version>[1,2)</version></dependency>
          <dependency><groupId>org.a</groupId><artifactId>bare</artifactId></dependency>
          <dependency><groupId>org.a</groupId><artifactId>next</artifactId><version>2-SNAPSHOT</version></dependency>
        </dependencies>
        <build><plugins><plugin><artifactId>maven-jar-plugin</artifactId><version><![CDATA[3.4.2]]></version></plugin></plugins></build>
        <repositories><repository><url>https://registry.example.org/m2</url></repository></repositories>
        <profiles><profile><properties><major>1</major></properties></profile></profiles>
      </project>
      """,
      "org.base:parent 7, org.a:held 3.1, org.a:log 2.14.1, org.a:log 1.14.1, org.apache.maven.plugins:maven-jar-plugin 3.4.2",
      "registry https://registry.example.org/m2, unpinned web.version 1.0, unpinned org.a:open [1,2), unpinned org.a:bare, unpinned org.a:next 2-SNAPSHOT"),
  PACKAGE_JSON(
      "package.json",
      """
      {"dependencies": {"pad": "1.3.0", "wide": "^2", "nick": "npm:@s/real@4.0.0", "own": "workspace:*", "lib": "file:lib"},
       "devDependencies": {"fork": "github:someone/fork", "out": "file:../out"},
       "overrides": {"pad": {"inner": "0.1.0"}}, "resolutions": {"**/@s/deep": "5.0.0"}}
      """,
      "pad 1.3.0, @s/real 4.0.0, inner 0.1.0, @s/deep 5.0.0",
      "unpinned wide ^2, source fork github:someone/fork, source out ../out"),
  NPM_LOCK(
      "package-lock.json",
      """
      {"lockfileVersion": 3, "packages": {
        "": {"name": "app", "version": "1.0.0"},
        "node_modules/nick": {"name": "@s/real", "version": "4.0.0", "resolved": "https://registry.example.org/@s/real/-/real-4.0.0.tgz"},
        "node_modules/nick/node_modules/pad": {"version": "1.3.0", "resolved": "https://registry.example.org/@s/pad/-/pad-1.3.0.tgz"},
        "node_modules/own": {"link": true, "resolved": "packages/own"},
        "node_modules/fork": {"version": "1.0.0", "resolved": "git+ssh://git@git.example.org/fork.git#abc"}}}
      """,
      "@s/real 4.0.0, pad 1.3.0",
      "registry https://registry.example.org, source pad https://registry.example.org/@s/pad/-/pad-1.3.0.tgz, source fork git+ssh://git.example.org/fork.git#abc"),
  SHRINKWRAP(
      "npm-shrinkwrap.json",
      """
      {"lockfileVersion": 1, "dependencies": {
        "nick": {"version": "npm:real@4.0.0", "dependencies": {"pad": {"version": "1.3.0"}}},
        "fork": {"version": "github:someone/fork#abc"}}}
      """,
      "real 4.0.0, pad 1.3.0",
      "source fork github:someone/fork#abc"),
  CLASSIC_YARN(
      "yarn.lock",
      """
      # yarn lockfile v1

      "@s/pad@^1.0.0", "@s/pad@^1.2.0":
        version "1.3.0"
        resolved "https://registry.example.org/@s/pad/-/pad-1.3.0.tgz#0a1b"
        dependencies:
          version "^9"

      "nick@npm:real@^4":
        version "4.0.0"
      """,
      "@s/pad 1.3.0, real 4.0.0",
      "registry https://registry.example.org"),
  MODERN_YARN(
      "yarn.lock",
      """
      __metadata:
        version: 8

      "nick@npm:@s/real@^4":
        version: 4.0.0
        resolution: "@s/real@npm:4.0.0"

      "app@workspace:.":
        resolution: "app@workspace:."

      "fork@https://git.example.org/fork.git":
        resolution: "fork@https://git.example.org/fork.git#commit=abc"
      """,
      "@s/real 4.0.0",
      "source fork https://git.example.org/fork.git#commit=abc"),
  PNPM(
      "pnpm-lock.yaml",
      """
      lockfileVersion: '9.0'
      packages:
        '@s/nine@9.0.0':
          resolution: {integrity: x}
        /six@6.0.0(peer@1.0.0):
          resolution: {integrity: x}
        /@s/five/5.0.0_peer@1.0.0:
          resolution: {integrity: x}
        fork@https://git.example.org/fork.tgz:
          resolution: {tarball: https://git.example.org/fork.tgz}
          version: 1.0.0
      """,
      "@s/nine 9.0.0, six 6.0.0, @s/five 5.0.0",
      "source fork https://git.example.org/fork.tgz"),
  REQUIREMENTS(
      "requirements.txt",
      """
      # A comment \\
      Some_Name.x[extra] == 1.0.post1 ; python_version < "3.12"  # why
      hashed==2.0 \\
          --hash=sha256:00
      wide>=2,<3
      star==1.*
      fork @ git+https://git.example.org/fork.git
      -e .
      --extra-index-url https://registry.example.org/simple
      -r missing.txt
      """,
      "some-name-x 1.0.post1, hashed 2.0",
      "unpinned wide >=2,<3, unpinned star ==1.*, source fork @ git+https://git.example.org/fork.git, registry https://registry.example.org/simple, unreadable missing.txt"),
  PYPROJECT(
      "pyproject.toml",
      """
      [build-system]
      requires = ["builder==1.0"]
      [project]
      dependencies = ["Flat==2.0", "wide~=1.2"]
      optional-dependencies.test = ["tester (==3.0)"]
      [dependency-groups]
      dev = ["linter==4.0", {include-group = "other"}]
      [tool.poetry.group.docs.dependencies]
      python = "^3.12"
      poet = "5.0"
      fork = {git = "https://git.example.org/fork.git", rev = "abc"}
      """,
      "builder 1.0, flat 2.0, tester 3.0, linter 4.0, poet 5.0",
      "unpinned wide ~=1.2, source fork https://git.example.org/fork.git abc"),
  POETRY(
      "poetry.lock",
      """
      [[package]]
      name = "Poet_Lib"
      version = "5.0"

      [[package]]
      name = "fork"
      version = "1.0"
      source = {type = "git", url = "https://git.example.org/fork.git", resolved_reference = "abc"}
      """,
      "poet-lib 5.0",
      "source fork https://git.example.org/fork.git abc"),
  UV(
      "uv.lock",
      """
      [[package]]
      name = "app"
      version = "0.1.0"
      source = { editable = "." }

      [[package]]
      name = "flat-lib"
      version = "2.0"
      source = { registry = "https://registry.example.org/simple" }
      sdist = { url = "https://files.example.org/a/flat_lib-2.0.tar.gz" }
      wheels = [{ url = "https://files.example.org/a/other-2.0-py3-none-any.whl" }]
      """,
      "flat-lib 2.0",
      "registry https://registry.example.org/simple, registry https://files.example.org, source flat-lib https://files.example.org/a/other-2.0-py3-none-any.whl"),
  PIPFILE(
      "Pipfile",
      """
      [packages]
      flat = {version = "==2.0"}
      wide = "*"
      [requires]
      python_version = "3.12"
      """,
      "flat 2.0",
      "unpinned wide *"),
  PIPFILE_LOCK(
      "Pipfile.lock",
      """
      {"_meta": {"hash": {"sha256": "00"}}, "default": {"Flat": {"version": "==2.0"}},
       "develop": {"fork": {"git": "https://git.example.org/fork.git", "ref": "abc"}}}
      """,
      "flat 2.0",
      "source fork https://git.example.org/fork.git abc"),
  GO_MOD(
      "go.mod",
      """
      module example.org/app

      go 1.24

      require example.org/One v1.0.0 // indirect
      require (
      \t"example.org/two" v0.0.0-20240101000000-0123456789ab
      \texample.org/old v1.0.0
      \texample.org/near v1.0.0
      \texample.org/far v1.0.0
      )
      replace example.org/old => example.org/new v2.0.0+incompatible
      replace (
      \texample.org/near v1.0.0 => ./near
      \texample.org/far => ../far
      )
      exclude example.org/two v0.1.0
      """,
      "example.org/One v1.0.0, example.org/two v0.0.0-20240101000000-0123456789ab, example.org/new v2.0.0+incompatible",
      "source example.org/far ../far"),
  CARGO(
      "Cargo.toml",
      """
      [dependencies]
      wide = "1.2.3"
      nick = { package = "Real_Name", version = "= 4.0.0" }
      near = { path = "near", version = "1" }
      shared.workspace = true
      [target.'cfg(unix)'.build-dependencies]
      unix = "=0.2.0"
      [patch.crates-io]
      fork = { git = "https://git.example.org/fork.git", rev = "abc" }
      """,
      "real-name 4.0.0, unix 0.2.0",
      "unpinned wide 1.2.3, source fork https://git.example.org/fork.git abc"),
  CARGO_LOCK(
      "Cargo.lock",
      """
      [[package]]
      name = "app"
      version = "0.1.0"

      [[package]]
      name = "wide"
      version = "1.4.0+build"
      source = "sparse+https://registry.example.org/"
      """,
      "wide 1.4.0+build",
      "registry https://registry.example.org/");

  final String path;
  final String text;
  final String pinned;
  final String gaps;

  Sample(String path, String text, String pinned, String gaps) {
    this.path = path;
    this.text = text;
    this.pinned = pinned;
    this.gaps = gaps;
  }
}
