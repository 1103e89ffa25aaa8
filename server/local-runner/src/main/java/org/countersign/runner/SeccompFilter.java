package org.countersign.runner;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The system calls that a sandbox may not make, as a classic BPF program. */
public final class SeccompFilter {
  /** The processors whose call numbers are known. Both are little-endian. */
  enum Architecture {
    X86_64(0xC000003E),
    AARCH64(0xC00000B7);

    final int audit;

    Architecture(int audit) {
      this.audit = audit;
    }

    static Optional<Architecture> named(String osArch) {
      return switch (osArch) {
        case "amd64", "x86_64" -> Optional.of(X86_64);
        case "aarch64" -> Optional.of(AARCH64);
        default -> Optional.empty();
      };
    }
  }

  private static final int EPERM = 1;
  private static final int ENOSYS = 38;
  private static final int EOPNOTSUPP = 95;
  private static final int EAFNOSUPPORT = 97;

  /** Stands in for an error number where the call's arguments decide. */
  private static final int BY_ARGUMENT = 0;

  /** Each call with its number on x86_64 and on aarch64, and the error that it gets. */
  enum Call {
    // Reaching into another process.
    PTRACE(101, 117, EPERM),
    PROCESS_VM_READV(310, 270, EPERM),
    PROCESS_VM_WRITEV(311, 271, EPERM),
    PROCESS_MADVISE(440, 440, EPERM),
    PIDFD_GETFD(438, 438, EPERM),
    KCMP(312, 272, EPERM),
    // Parts of the kernel that no namespace divides, or that exploits favour.
    ADD_KEY(248, 217, EPERM),
    REQUEST_KEY(249, 218, EPERM),
    KEYCTL(250, 219, EPERM),
    BPF(321, 280, EPERM),
    PERF_EVENT_OPEN(298, 241, EPERM),
    USERFAULTFD(323, 282, EPERM),
    SYSLOG(103, 116, EPERM),
    IO_URING_SETUP(425, 425, ENOSYS),
    IO_URING_ENTER(426, 426, ENOSYS),
    IO_URING_REGISTER(427, 427, ENOSYS),
    // Mounts and namespaces.
    MOUNT(165, 40, EPERM),
    UMOUNT2(166, 39, EPERM),
    PIVOT_ROOT(155, 41, EPERM),
    CHROOT(161, 51, EPERM),
    OPEN_TREE(428, 428, EPERM),
    OPEN_TREE_ATTR(467, 467, EPERM),
    MOVE_MOUNT(429, 429, EPERM),
    FSOPEN(430, 430, EPERM),
    FSCONFIG(431, 431, EPERM),
    FSMOUNT(432, 432, EPERM),
    FSPICK(433, 433, EPERM),
    MOUNT_SETATTR(442, 442, EPERM),
    UNSHARE(272, 97, EPERM),
    SETNS(308, 268, EPERM),
    OPEN_BY_HANDLE_AT(304, 265, EPERM),
    // A filter cannot read this call's flags. On ENOSYS the C library falls back to clone.
    CLONE3(435, 435, ENOSYS),
    // Running the machine.
    INIT_MODULE(175, 105, EPERM),
    FINIT_MODULE(313, 273, EPERM),
    DELETE_MODULE(176, 106, EPERM),
    KEXEC_LOAD(246, 104, EPERM),
    KEXEC_FILE_LOAD(320, 294, EPERM),
    REBOOT(169, 142, EPERM),
    SWAPON(167, 224, EPERM),
    SWAPOFF(168, 225, EPERM),
    ACCT(163, 89, EPERM),
    QUOTACTL(179, 60, EPERM),
    QUOTACTL_FD(443, 443, EPERM),
    // It would fill a disk faster than DiskWatch looks. Programs fall back to writing.
    FALLOCATE(285, 47, EOPNOTSUPP),

    CLONE(56, 220, BY_ARGUMENT),
    IOCTL(16, 29, BY_ARGUMENT),
    SOCKET(41, 198, BY_ARGUMENT),
    SOCKETPAIR(53, 199, BY_ARGUMENT);

    private final int onX86;
    private final int onArm;
    private final int error;

    Call(int onX86, int onArm, int error) {
      this.onX86 = onX86;
      this.onArm = onArm;
      this.error = error;
    }

    int number(Architecture architecture) {
      return architecture == Architecture.X86_64 ? onX86 : onArm;
    }
  }

  private static final int LOAD = 0x20;
  private static final int IF_EQUAL = 0x15;
  private static final int IF_AT_LEAST = 0x35;
  private static final int IF_ANY_BIT = 0x45;
  private static final int RETURN = 0x06;

  private static final int ALLOW = 0x7FFF0000;
  private static final int FAIL = 0x00050000;
  private static final int KILL = 0x80000000;

  // Offsets in struct seccomp_data. The kernel reads only the low half of these arguments.
  private static final int NUMBER = 0;
  private static final int ARCHITECTURE = 4;
  private static final int FIRST_ARGUMENT = 16;
  private static final int SECOND_ARGUMENT = 24;
  private static final int THIRD_ARGUMENT = 32;

  private static final int X32_CALLS = 0x40000000;
  private static final int NEW_NAMESPACE_FLAGS = 0x7E020000;

  /** TIOCSTI and TIOCLINUX type into a terminal; the other three are fallocate by another name. */
  private static final int[] DENIED_REQUESTS = {0x5412, 0x541C, 0x40305828, 0x4030582A, 0x40305839};

  /** AF_UNIX, AF_INET and AF_INET6. AF_VSOCK, for one, leads out of a network namespace. */
  private static final int[] SOCKET_FAMILIES = {1, 2, 10};

  private static final int AF_NETLINK = 16;
  private static final int NETLINK_ROUTE = 0;

  private final ByteBuffer code = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);

  private SeccompFilter() {}

  /** Empty on a processor whose call numbers are not known. */
  public static Optional<byte[]> forThisMachine() {
    return Architecture.named(System.getProperty("os.arch", "")).map(SeccompFilter::compile);
  }

  /** By the processor's name. All of them, so that replicas on unlike machines pin the same. */
  public static Map<String, byte[]> forEachArchitecture() {
    return Stream.of(Architecture.values())
        .collect(
            Collectors.toMap(each -> each.name().toLowerCase(Locale.ROOT), SeccompFilter::compile));
  }

  static byte[] compile(Architecture architecture) {
    SeccompFilter filter = new SeccompFilter();
    filter.add(LOAD, ARCHITECTURE);
    filter.add(IF_EQUAL, architecture.audit, 1, 0);
    filter.add(RETURN, KILL);
    filter.add(LOAD, NUMBER);
    filter.returnIf(IF_AT_LEAST, X32_CALLS, FAIL | ENOSYS);
    for (Call call : Call.values()) {
      byte[] verdict = verdictOn(call);
      filter.add(IF_EQUAL, call.number(architecture), 0, verdict.length / 8);
      filter.code.put(verdict);
    }
    filter.add(RETURN, ALLOW);
    return filter.bytes();
  }

  private static byte[] verdictOn(Call call) {
    SeccompFilter block = new SeccompFilter();
    switch (call) {
      case CLONE -> {
        block.add(LOAD, FIRST_ARGUMENT);
        block.returnIf(IF_ANY_BIT, NEW_NAMESPACE_FLAGS, FAIL | EPERM);
        block.add(RETURN, ALLOW);
      }
      case IOCTL -> {
        block.add(LOAD, SECOND_ARGUMENT);
        for (int request : DENIED_REQUESTS) {
          block.returnIf(IF_EQUAL, request, FAIL | EPERM);
        }
        block.add(RETURN, ALLOW);
      }
      case SOCKET, SOCKETPAIR -> {
        block.add(LOAD, FIRST_ARGUMENT);
        for (int family : SOCKET_FAMILIES) {
          block.returnIf(IF_EQUAL, family, ALLOW);
        }
        // Programs list their network interfaces over NETLINK_ROUTE.
        block.add(IF_EQUAL, AF_NETLINK, 0, 3);
        block.add(LOAD, THIRD_ARGUMENT);
        block.returnIf(IF_EQUAL, NETLINK_ROUTE, ALLOW);
        block.add(RETURN, FAIL | EAFNOSUPPORT);
      }
      default -> block.add(RETURN, FAIL | call.error);
    }
    return block.bytes();
  }

  private void returnIf(int test, int value, int verdict) {
    add(test, value, 0, 1);
    add(RETURN, verdict);
  }

  private void add(int operation, int value) {
    add(operation, value, 0, 0);
  }

  private void add(int operation, int value, int skipIfTrue, int skipIfFalse) {
    code.putShort((short) operation).put((byte) skipIfTrue).put((byte) skipIfFalse).putInt(value);
  }

  private byte[] bytes() {
    byte[] bytes = new byte[code.position()];
    code.get(0, bytes);
    return bytes;
  }
}
