# shellcheck shell=bash
# Builds the command line or the whole server when its sources are newer, and starts the former.

: "${checkout:?}"
CLI_JAR=$checkout/server/cli/target/countersign.jar
WAR=$checkout/web-ui/target/countersign.war
START_FOLDER=$checkout/server/cli/target/start
# In a release, the launcher lies beside what was built.
if [[ -f $checkout/countersign.jar ]]; then
  released=1 CLI_JAR=$checkout/countersign.jar START_FOLDER=$checkout/start
fi
# Nothing that the JVM says may reach standard output, which belongs to --json.
JVM_OPTIONS=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable
  -XX:+DisplayVMOutputToStderr --enable-native-access=ALL-UNNAMED)

# prepare cli|server TOOL...: returns once the tools are there and that part is built.
prepare() {
  local part=$1
  shift
  if [[ ${released:-} ]] || is_fresh "$part"; then
    require jdk "$@"
  elif [[ -w $checkout ]]; then
    require jdk maven "$@"
    locked "$checkout" build "$part"
  elif is_built "$part"; then
    require jdk "$@"
  else
    give_up "$checkout is not built, and you may not write to it." \
      "Have its owner run ./mvnw package -DskipTests there, or use a copy of your own."
  fi
}

is_built() {
  [[ -s $CLI_JAR ]] && [[ $1 == cli || (-s $WAR && -s ${WAR%/*}/payara-micro.jar) ]]
}

is_fresh() {
  local module sources=("$checkout"/{pom.xml,.mvn})
  is_built "$1" && [[ ! -e $CLI_JAR.building ]] || return 1
  for module in "$checkout"/pack "$checkout"/server/*; do
    [[ $module == */server/app || $module == */server/sidecar ]] || sources+=("$module"/{pom.xml,src/main})
  done
  is_newer_than_all "$CLI_JAR" "${sources[@]}" || return 1
  [[ $1 == cli ]] && return
  sources=("$checkout"/{pom.xml,.mvn})
  for module in "$checkout"/{pack,schema,k8s-runner,web-ui} "$checkout"/server/*; do
    [[ $module == */server/cli ]] || sources+=("$module"/{pom.xml,src/main})
  done
  [[ ! -e $WAR.building ]] && is_newer_than_all "$WAR" "${sources[@]}"
}

# Folders count too, which shows a deleted file. Maven leaves a product untouched when its content
# stays the same, so the time of the launcher's last build is kept beside it.
is_newer_than_all() {
  local built=$1
  shift
  if [[ $built.built -nt $built ]]; then built=$built.built; fi
  # Vaadin generates the pruned folders. A date in the future would mean a build each time.
  [[ -z $(find "$@" -type d \( -name frontend -o -name bundles \) -prune -o \
    -newer "$built" ! -newermt now -print -quit 2>/dev/null) ]]
}

# A product is marked while it is being written, so that one cut short is not taken for fresh.
build() {
  local product modules=server/cli products=("$CLI_JAR") what="the command line"
  local log=$checkout/target/build.log
  is_fresh "$1" && return
  if [[ $1 == server ]]; then
    modules+=,web-ui products+=("$WAR") what="the server"
  fi
  say "Building $what. The first time, Maven also fetches libraries, which takes some minutes."
  mkdir -p "${log%/*}" "${products[@]%/*}"
  for product in "${products[@]}"; do : >"$product.building"; done
  if ! (cd "$checkout" && ./mvnw -Dmaven.test.skip -pl "$modules" -am package) 2>&1 |
    tee "$log" | show_modules; then
    { grep -m 12 '^\[ERROR\] .' "$log" || tail -n 12 "$log"; } >&2
    give_up "the build failed." "Its whole output is in $log."
  fi
  for product in "${products[@]}"; do mv -f "$product.building" "$product.built"; done
}

show_modules() {
  local line
  while IFS= read -r line; do
    if [[ $line =~ Building\ ([^ ]+)\ [0-9][^\ ]*\ +(\[[0-9]+/[0-9]+\]) ]]; then
      say "  ${BASH_REMATCH[2]} ${BASH_REMATCH[1]}"
    fi
  done
}

# Runs a copy of the jar, which a later build cannot pull from under a long command, with the JVM's
# ahead-of-time cache for that copy. Where neither can be made, the jar itself runs, more slowly.
run_cli() {
  local jar=$CLI_JAR cache=()
  if ! has_fast_start && [[ -w ${CLI_JAR%/*} ]]; then
    locked "$checkout" make_fast_start || :
  fi
  if has_fast_start; then
    jar=$START_FOLDER/countersign.jar
    cache=("-XX:AOTCache=$START_FOLDER/countersign.aot")
  fi
  exec "${jdk:?}/bin/java" "${JVM_OPTIONS[@]}" "${cache[@]}" \
    "-Dcountersign.checkout=$checkout" -jar "$jar" "$@"
}

has_fast_start() {
  local copy=$START_FOLDER/countersign.jar
  [[ -r $copy && -r $START_FOLDER/jdk && ! $CLI_JAR -nt $copy && ! $CLI_JAR -ot $copy ]] &&
    [[ $(<"$START_FOLDER/jdk") == "$(<"$jdk/release")" ]]
}

make_fast_start() {
  has_fast_start && return
  rm -rf "$START_FOLDER" && mkdir "$START_FOLDER" &&
    cp --preserve=timestamps "$CLI_JAR" "$START_FOLDER" || return
  # The JVM hands the cache's name on in a way that does not survive spaces, so it is relative.
  (cd "$START_FOLDER" && "$jdk/bin/java" "${JVM_OPTIONS[@]}" -XX:AOTCacheOutput=countersign.aot \
    -cp "$START_FOLDER/countersign.jar" org.countersign.cli.training.Training) &>/dev/null ||
    rm -f "$START_FOLDER/countersign.aot"
  cat "$jdk/release" >"$START_FOLDER/jdk"
}
