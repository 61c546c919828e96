/* The MPI libraries that gnet knows. Recordings store these numbers. */
#ifndef MPI_PATTERNS_COLLECTIVES_LIBRARY_H
#define MPI_PATTERNS_COLLECTIVES_LIBRARY_H

typedef enum gnmpii_library { GNMPII_LIBRARY_UNKNOWN, GNMPII_LIBRARY_MPICH, GNMPII_LIBRARY_OPEN_MPI } gnmpii_library;

#endif
