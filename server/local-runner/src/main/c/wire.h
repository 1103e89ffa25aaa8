/* The frames on init's one socket: a type, a length of four bytes, big-endian, and that many
 * bytes. The other end is Wire.java. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WIRE_VERSION = 1, WIRE_CHUNK = 32768 };

enum frame {
  /* From init. */
  FRAME_HELLO = 'H',
  FRAME_FAILED = 'X',
  FRAME_RUNNING = 'R',
  FRAME_OUT = '1',
  FRAME_ERR = '2',
  FRAME_ENDING = 'E',
  /* To init. Whatever follows the launch means stop. */
  FRAME_FILTER = 'F',
  FRAME_LAUNCH = 'L',
};

/* Connects to tcp:PORT or unix:PATH. Returns the socket, or -1 and errno. */
int wire_connect(const char *address);

/* Waits for a frame of that type. Null if something else comes, or nothing. */
char *wire_receive(enum frame type, size_t *length);

/* Starts a frame of up to WIRE_CHUNK bytes, after waiting for the one before it to leave. */
void wire_send(enum frame type, const void *bytes, size_t length);
void wire_send_numbers(enum frame type, uint32_t first, uint32_t second);

/* Whether a part of the last frame has yet to leave. */
bool wire_busy(void);
void wire_flush(bool wait);

/* Tells the other end what could not be done, with errno if it is set, and exits. */
_Noreturn void wire_fail(const char *what, const char *name);
