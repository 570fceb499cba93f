/* A provider's arguments: `key=value;key=value`, with double quotes around any `;` or `=`. */
#ifndef SPI_ARGUMENTS_H
#define SPI_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>

/* Copies the value of `key`, cut to fit `capacity` with its terminator. False if there is none. */
bool spi_argument_text(const char *arguments, const char *key, char *value, size_t capacity);

/* A decimal such as 0.25. Gives `absent` if there is no `key`, and -1 if it is no such number. */
double spi_argument_number(const char *arguments, const char *key, double absent);

#endif
