package org.countersign.app.keys;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The few calls of PKCS#11 that Ed25519 needs, for which the JDK's provider has no mechanism. On
 * 64-bit Linux each argument and each member of a structure is eight bytes wide.
 */
@SuppressWarnings("restricted") // Calling the operator's module is the purpose.
final class Cryptoki {
  static final long PUBLIC_KEY = 2;
  static final long PRIVATE_KEY = 3;

  private static final long CKF_OS_LOCKING_OK = 2;
  private static final long CKF_SERIAL_SESSION = 4;
  private static final long CKU_USER = 1;
  private static final long CKA_CLASS = 0;
  private static final long CKA_LABEL = 3;
  private static final long CKA_KEY_TYPE = 0x100;
  private static final long CKA_EC_POINT = 0x181;
  private static final long CKK_EC_EDWARDS = 0x40;
  private static final long CKM_EDDSA = 0x1057;
  private static final long CKR_CRYPTOKI_ALREADY_INITIALIZED = 0x191;
  private static final int LABEL_BYTES = 32;
  private static final int TOKEN_INFO_BYTES = 208;
  private static final int LARGEST_VALUE = 256;

  /** With its place in CK_FUNCTION_LIST, after the version. */
  private enum Call {
    INITIALIZE(0, 1),
    FINALIZE(1, 1),
    GET_SLOT_LIST(4, 3),
    GET_TOKEN_INFO(6, 2),
    OPEN_SESSION(12, 5),
    CLOSE_SESSION(13, 1),
    LOGIN(18, 4),
    GET_ATTRIBUTE_VALUE(24, 4),
    FIND_OBJECTS_INIT(26, 3),
    FIND_OBJECTS(27, 4),
    FIND_OBJECTS_FINAL(28, 1),
    SIGN_INIT(42, 3),
    SIGN(43, 5);

    private final int place;
    private final int arguments;

    Call(int place, int arguments) {
      this.place = place;
      this.arguments = arguments;
    }
  }

  /** A call did not return CKR_OK. */
  static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final long code;

    private Failed(Call call, long code) {
      super("%s returned 0x%X".formatted(call, code));
      this.code = code;
    }

    /** From CKR_PIN_INCORRECT to CKR_PIN_LOCKED. */
    boolean isAboutThePin() {
      return code >= 0xA0 && code <= 0xA4;
    }
  }

  private final Map<Call, MethodHandle> functions = new EnumMap<>(Call.class);

  /** Throws IllegalArgumentException if the file is no PKCS#11 module. It stays loaded for good. */
  Cryptoki(Path module) {
    MemorySegment getList =
        SymbolLookup.libraryLookup(module, Arena.global())
            .find("C_GetFunctionList")
            .orElseThrow(() -> new IllegalArgumentException("It has no C_GetFunctionList."));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment answer = arena.allocate(ADDRESS);
      if (invoke(link(getList, 1), answer.address()) != 0) {
        throw new IllegalArgumentException("Its C_GetFunctionList failed.");
      }
      MemorySegment list =
          answer.get(ADDRESS, 0).reinterpret(ADDRESS.byteSize() * (Call.SIGN.place + 2));
      for (Call call : Call.values()) {
        functions.put(call, link(list.getAtIndex(ADDRESS, call.place + 1L), call.arguments));
      }
    }
  }

  void start() {
    try (Arena arena = Arena.ofConfined()) {
      long result =
          attempt(Call.INITIALIZE, longs(arena, 0, 0, 0, 0, CKF_OS_LOCKING_OK, 0).address());
      if (result != 0 && result != CKR_CRYPTOKI_ALREADY_INITIALIZED) {
        throw new Failed(Call.INITIALIZE, result);
      }
    }
  }

  /** Ends every session, whatever state the module is in. */
  void stop() {
    attempt(Call.FINALIZE, 0);
  }

  /** The slots that hold a token with this label. */
  List<Long> slotsOf(String token) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = longs(arena, 0);
      call(Call.GET_SLOT_LIST, 1, 0, count.address());
      MemorySegment slots = arena.allocate(JAVA_LONG, first(count) + 1);
      call(Call.GET_SLOT_LIST, 1, slots.address(), count.address());
      MemorySegment info = arena.allocate(TOKEN_INFO_BYTES, JAVA_LONG.byteAlignment());
      return Arrays.stream(slots.toArray(JAVA_LONG))
          .limit(first(count))
          .filter(slot ->
              attempt(Call.GET_TOKEN_INFO, slot, info.address()) == 0
                  && new String(bytes(info, LABEL_BYTES), UTF_8).trim().equals(token))
          .boxed()
          .toList();
    }
  }

  /** Returns a session in which the user is logged in. */
  long logIn(long slot, String pin) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment session = longs(arena, 0);
      call(Call.OPEN_SESSION, slot, CKF_SERIAL_SESSION, 0, 0, session.address());
      MemorySegment secret = arena.allocateFrom(JAVA_BYTE, pin.getBytes(UTF_8));
      long result =
          attempt(Call.LOGIN, first(session), CKU_USER, secret.address(), secret.byteSize());
      if (result != 0) {
        close(first(session));
        throw new Failed(Call.LOGIN, result);
      }
      return first(session);
    }
  }

  /** Closing a token's last session logs its user out. */
  void close(long session) {
    attempt(Call.CLOSE_SESSION, session);
  }

  /** Up to two Edwards keys of this class and label. */
  List<Long> find(long session, long keyClass, String label) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocateFrom(JAVA_BYTE, label.getBytes(UTF_8));
      MemorySegment template =
          longs(
              arena,
              CKA_CLASS,
              longs(arena, keyClass).address(),
              Long.BYTES,
              CKA_KEY_TYPE,
              longs(arena, CKK_EC_EDWARDS).address(),
              Long.BYTES,
              CKA_LABEL,
              name.address(),
              name.byteSize());
      MemorySegment found = longs(arena, 0, 0);
      MemorySegment count = longs(arena, 0);
      call(Call.FIND_OBJECTS_INIT, session, template.address(), 3);
      call(Call.FIND_OBJECTS, session, found.address(), 2, count.address());
      call(Call.FIND_OBJECTS_FINAL, session);
      return Arrays.stream(found.toArray(JAVA_LONG)).limit(first(count)).boxed().toList();
    }
  }

  byte[] point(long session, long publicKey) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = arena.allocate(LARGEST_VALUE);
      MemorySegment template = longs(arena, CKA_EC_POINT, value.address(), value.byteSize());
      call(Call.GET_ATTRIBUTE_VALUE, session, publicKey, template.address(), 1);
      return bytes(value, template.getAtIndex(JAVA_LONG, 2));
    }
  }

  byte[] sign(long session, long privateKey, byte[] message) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment data = arena.allocateFrom(JAVA_BYTE, message);
      MemorySegment signature = arena.allocate(LARGEST_VALUE);
      MemorySegment length = longs(arena, signature.byteSize());
      call(Call.SIGN_INIT, session, longs(arena, CKM_EDDSA, 0, 0).address(), privateKey);
      call(
          Call.SIGN,
          session,
          data.address(),
          data.byteSize(),
          signature.address(),
          length.address());
      return bytes(signature, first(length));
    }
  }

  private void call(Call call, long... arguments) {
    long result = attempt(call, arguments);
    if (result != 0) {
      throw new Failed(call, result);
    }
  }

  private long attempt(Call call, long... arguments) {
    return invoke(Objects.requireNonNull(functions.get(call)), arguments);
  }

  private static MethodHandle link(MemorySegment function, int arguments) {
    MemoryLayout[] layouts = new MemoryLayout[arguments];
    Arrays.fill(layouts, JAVA_LONG);
    return Linker.nativeLinker()
        .downcallHandle(function, FunctionDescriptor.of(JAVA_LONG, layouts))
        .asSpreader(long[].class, arguments);
  }

  private static long invoke(MethodHandle function, long... arguments) {
    try {
      return (long) function.invokeExact(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("A native call throws nothing.", e);
    }
  }

  private static MemorySegment longs(Arena arena, long... values) {
    return arena.allocateFrom(JAVA_LONG, values);
  }

  private static long first(MemorySegment longs) {
    return longs.get(JAVA_LONG, 0);
  }

  private static byte[] bytes(MemorySegment memory, long length) {
    return memory.asSlice(0, length).toArray(JAVA_BYTE);
  }
}
