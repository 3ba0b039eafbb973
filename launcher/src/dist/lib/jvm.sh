# shellcheck shell=sh
# How Freshet's JVM is started. The archive's bin/freshet and the checkout's ./freshet both read this.
# JAVA_HOME chooses the JDK, and JAVA_OPTS adds to or overrides the JVM's flags.

fail() {
    echo "freshet: $1" >&2
    exit 1
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "$java was not found; install a JDK, version 17 or later, or set JAVA_HOME."

# Prints flags unless this JVM refuses them. The experimental and diagnostic ones come and go between versions.
if_known() {
    if "$java" "$@" -version >/dev/null 2>&1; then echo "$@"; fi
}

# Takes the class path, and then the command's arguments.
exec_freshet() {
    classes=$1
    shift
    # Later JDKs would warn of each native library. Those before 17 refuse the flag.
    native=--enable-native-access=ALL-UNNAMED
    case ${1-} in
        serve | demo)
            "$java" $native -version >/dev/null 2>&1 ||
                fail "$java does not start, or is older than version 17; set JAVA_HOME to a newer JDK."
            # With its default ratio, G1 meets a backlog by taking several times the memory that the rows need.
            flags='-XX:MaxRAMPercentage=60 -XX:GCTimeRatio=2'
            # Memory is dearest when it is first touched, so the heap grows in small steps.
            flags="$flags -XX:MinHeapFreeRatio=25"
            # G1 would also double it after a burst of collections, and later ones would pause to touch the new pages.
            flags="$flags $(if_known -XX:+UnlockExperimentalVMOptions -XX:G1ExpandByPercentOfAvailable=1)"
            # Compression holds collections off. An allocation that loses to it twice would fail, though the heap could grow.
            flags="$flags $(if_known -XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=100)"
            # JDK 17 would sweep all compiled code for each megabyte that is replaced, which is often in a new server.
            flags="$flags $(if_known -XX:SweeperThreshold=15)"
            # Fewer, larger page faults.
            if grep -qs '\[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
                flags="$flags -XX:+UseTransparentHugePages"
            fi
            # With no core to spare, optimizing the frameworks' long call chains takes minutes from the work itself.
            # A node limit that nothing meets leaves them to the quick compiler.
            if [ "$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)" -le 4 ]; then
                flags="$flags -XX:CompileCommand=quiet -XX:CompileCommand=MaxNodeLimit,org.springframework.*::*,1"
                for code in reactor. io.r2dbc. io.netty.channel. io.netty.handler. org.springframework.web. org.springframework.http. \
                    io.micrometer. java.util.stream. org.postgresql.jdbc. dev.freshet.store.database. dev.freshet.store.timeline.; do
                    flags="$flags -XX:CompileCommand=MaxNodeLimit,$code*::*,1"
                    # Until the optimizer has had its turn, their code also keeps a profile, and is slow.
                    flags="$flags -XX:CompileCommand=CompileThresholdScaling,$code*::*,0.07"
                done
                # The rest is optimized at several times the usual counts, which loops over many rows still reach at once.
                flags="$flags -XX:Tier4InvocationThreshold=15000 -XX:Tier4CompileThreshold=90000"
                # A loop over one batch would be optimized twice: in the middle of a call, and then with its method.
                flags="$flags -XX:Tier4MinInvocationThreshold=15 -XX:Tier4BackEdgeThreshold=600000"
                flags="$flags -XX:MaxInlineLevel=5 -XX:InlineSmallCode=1000 -XX:FreqInlineSize=120"
                # What runs once for each commit would stay interpreted for the first several seconds of a load.
                flags="$flags -XX:Tier3InvocationThreshold=60 -XX:Tier3MinInvocationThreshold=30 -XX:Tier0InvokeNotifyFreqLog=5"
            fi
            ;;
        *) flags='-XX:TieredStopAtLevel=1 -XX:-UsePerfData' ;;
    esac

    # The demo's own readers, and the commands that it suggests, have no token or certificate.
    if [ "${1-}" = demo ]; then
        for name in $(env | sed -nE 's/^(FRESHET_(ADMIN|AUTH|TLS|LIMITS)[A-Z0-9_]*)=.*/\1/p'); do
            unset "$name"
        done
    fi

    # Scripts name this program in FRESHET, which Spring would take for the root of all its settings.
    unset FRESHET

    # In an ASCII locale the JVM would garble other characters in arguments and file names.
    case $(locale charmap 2>/dev/null) in
        ANSI_X3.4-1968 | '') export LC_ALL=C.UTF-8 ;;
    esac

    set -f
    # shellcheck disable=SC2086 # The flags are meant to be split into words.
    exec "$java" $native -Dfile.encoding=UTF-8 -Djdk.console=java.base -Dprogram.path="$0" \
        $flags ${JAVA_OPTS-} -cp "$classes" dev.freshet.launcher.Main "$@"
}
