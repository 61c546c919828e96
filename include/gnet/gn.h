/* The Generalized Net engine. The library has no mutable globals, and never prints, exits or aborts on input. */
#ifndef GNET_GN_H
#define GNET_GN_H

#include <gnet/gn/component.h>
#include <gnet/gn/document.h>
#include <gnet/gn/error.h>
#include <gnet/gn/expert.h>
#include <gnet/gn/generated.h>
#include <gnet/gn/io.h>
#include <gnet/gn/net.h>
#include <gnet/gn/output.h>
#include <gnet/gn/result.h>
#include <gnet/gn/shipped.h>
#include <gnet/gn/sim.h>
#include <gnet/gn/sweep.h>
#include <gnet/gn/token.h>
#include <gnet/gn/value.h>

#endif
