! The oldest binding, with its special buffers and statuses. Each rank sends 3 messages of 40 bytes.
module halo
  implicit none
  include 'mpif.h'
contains
  subroutine swap(outgoing, incoming, other)
    integer :: outgoing(10), incoming(10), other, requests(2), error
    call MPI_Irecv(incoming, 10, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, requests(1), error)
    call MPI_Isend(outgoing, 10, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  end subroutine
end module

program included
  use halo
  integer :: error, rank, i, outgoing(10), incoming(10)
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  outgoing = rank + 1
  do i = 1, 3
    call swap(outgoing, incoming, 1 - rank)
  end do
  call MPI_Allreduce(MPI_IN_PLACE, incoming, 10, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (rank == 0) print '(i0)', sum(incoming)
  call MPI_Finalize(error)
end program
