/* A value by name, as it would stand on a command line. */
#ifndef GNET_GN_SETTING_H
#define GNET_GN_SETTING_H

typedef struct gn_setting {
    const char *name, *value;
} gn_setting;

#endif
