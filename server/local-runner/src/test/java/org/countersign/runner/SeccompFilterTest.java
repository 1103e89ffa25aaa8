package org.countersign.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.countersign.runner.SeccompFilter.Architecture;
import org.countersign.runner.SeccompFilter.Call;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Interprets the program, so that the filter for the other processor is tested as well. */
class SeccompFilterTest {
  private static final int ALLOW = 0x7FFF0000;
  private static final int EPERM = 0x50001;
  private static final int ENOSYS = 0x50026;
  private static final int EAFNOSUPPORT = 0x50061;

  @ParameterizedTest
  @EnumSource
  void deniesTheListedCallsAndNoOthers(Architecture on) {
    assertThat(IntStream.range(0, 600).filter(n -> verdict(on, on.audit, n, -1, 0x5412) != ALLOW))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Call.values()).map(call -> call.number(on)).toList());
    assertThat(verdict(on, Call.CLONE3)).isEqualTo(ENOSYS);
  }

  @ParameterizedTest
  @EnumSource
  void letsNoOtherCallingConventionThrough(Architecture on) {
    assertThat(verdict(on, 0x40000003, 1)).as("i386").isEqualTo(0x80000000);
    assertThat(verdict(on, 0x40000028, 1)).as("32-bit ARM").isEqualTo(0x80000000);
    assertThat(verdict(on, on.audit, 0x40000001)).as("x32").isEqualTo(ENOSYS);
  }

  @ParameterizedTest
  @EnumSource
  void allowsThreadsAndForksButNoNamespaces(Architecture on) {
    assertThat(verdict(on, Call.CLONE, 0x3D0F00)).isEqualTo(ALLOW);
    assertThat(verdict(on, Call.CLONE, 0x1200011)).isEqualTo(ALLOW);
    assertThat(verdict(on, Call.CLONE, 0x10000011)).isEqualTo(EPERM);
  }

  @ParameterizedTest
  @EnumSource
  void deniesTypingIntoATerminalWhateverTheHighBits(Architecture on) {
    assertThat(verdict(on, Call.IOCTL, 0, 0x5401)).isEqualTo(ALLOW);
    assertThat(verdict(on, Call.IOCTL, 0, 0x1_0000_5412L)).isEqualTo(EPERM);
  }

  @ParameterizedTest
  @EnumSource
  void allowsOnlyOrdinarySockets(Architecture on) {
    assertThat(IntStream.range(0, 64).filter(f -> verdict(on, Call.SOCKET, f, 1, 0) == ALLOW))
        .containsExactly(1, 2, 10, 16);
    assertThat(verdict(on, Call.SOCKET, 16, 3, 12)).as("netfilter").isEqualTo(EAFNOSUPPORT);
  }

  private static int verdict(Architecture on, Call call, long... arguments) {
    return verdict(on, on.audit, call.number(on), arguments);
  }

  private static int verdict(Architecture on, int audit, int number, long... arguments) {
    ByteBuffer data = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
    data.putInt(number).putInt(audit).putLong(0);
    Arrays.stream(arguments).forEach(data::putLong);
    ByteBuffer code = ByteBuffer.wrap(SeccompFilter.compile(on)).order(ByteOrder.LITTLE_ENDIAN);
    int held = 0;
    while (true) {
      int operation = code.getShort();
      int ifTrue = code.get();
      int ifFalse = code.get();
      int value = code.getInt();
      if (operation == 0x06) {
        return value;
      }
      if (operation == 0x20) {
        held = data.getInt(value);
        continue;
      }
      boolean holds =
          switch (operation) {
            case 0x15 -> held == value;
            case 0x35 -> Integer.compareUnsigned(held, value) >= 0;
            case 0x45 -> (held & value) != 0;
            default -> throw new AssertionError("unknown operation " + operation);
          };
      code.position(code.position() + 8 * (holds ? ifTrue : ifFalse));
    }
  }
}
