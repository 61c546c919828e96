/* A program such as mpi4py asks whether its library has a newer function, by a weak reference or by dlsym, and does
 * without it otherwise. It must not find ours in its place. So ours is struck from our table of symbols, and the weak
 * references that the loader has already bound to it are set back to null. */
#include "mpi_patterns/record/preload/front/front.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct withdrawal {
    const rec_route *routes;
    uintptr_t *symbol_values[REC_ROUTES]; /* Of the functions to withdraw; NULL for the others. */
} withdrawal;

/* As the loader left it. 0 if the page is not the module's. */
static int protection_of(const struct dl_phdr_info *module, uintptr_t page, uintptr_t page_size)
{
    int protection = 0;
    for (const Elf64_Phdr *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        uintptr_t begin = module->dlpi_addr + part->p_vaddr, end = begin + part->p_memsz;
        if (page + page_size <= begin || page >= end)
            continue;
        if (part->p_type == PT_GNU_RELRO && page + page_size <= end)
            return PROT_READ;
        if (part->p_type == PT_LOAD)
            protection = PROT_READ | (part->p_flags & PF_W ? PROT_WRITE : 0) | (part->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}

static void clear(const struct dl_phdr_info *module, uintptr_t *word)
{
    uintptr_t page_size = (uintptr_t)getpagesize(), page = (uintptr_t)word & -page_size;
    int protection = protection_of(module, page, page_size);
    if (protection != 0 && mprotect((void *)page, page_size, protection | PROT_WRITE) == 0) {
        *word = 0;
        mprotect((void *)page, page_size, protection);
    }
}

static uintptr_t dynamic_value(const struct dl_phdr_info *module, int tag)
{
    for (const Elf64_Phdr *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++)
        for (const Elf64_Dyn *entry = (const Elf64_Dyn *)(module->dlpi_addr + part->p_vaddr);
             part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    return 0;
}

/* On some processors the loader has made these addresses absolute, and on others not. */
static const void *dynamic_table(const struct dl_phdr_info *module, int tag)
{
    uintptr_t address = dynamic_value(module, tag);
    return (const void *)(address < module->dlpi_addr ? module->dlpi_addr + address : address);
}

static void unbind_weak_references(const struct dl_phdr_info *module, const rec_route *routes)
{
    const Elf64_Sym *symbols = dynamic_table(module, DT_SYMTAB);
    const Elf64_Rela *references = dynamic_table(module, DT_RELA);
    size_t count = dynamic_value(module, DT_RELASZ) / sizeof *references;
    for (size_t i = 0; i < count; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(references[i].r_info)];
        if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF)
            continue;
        uintptr_t *bound = (uintptr_t *)(module->dlpi_addr + references[i].r_offset);
        for (const rec_route *route = routes; route < routes + REC_ROUTES; route++)
            if (route->target == NULL && *bound == (uintptr_t)route->own)
                clear(module, bound);
    }
}

static int withdraw_from(struct dl_phdr_info *module, size_t size, void *user)
{
    (void)size;
    const withdrawal *self = user;
    for (int i = 0; i < REC_ROUTES; i++)
        if (self->symbol_values[i] != NULL)
            clear(module, self->symbol_values[i]);
    unbind_weak_references(module, self->routes);
    return 0;
}

void rec_withdraw(const rec_route *routes)
{
    withdrawal self = {.routes = routes};
    for (int i = 0; i < REC_ROUTES; i++) {
        Dl_info found;
        Elf64_Sym *symbol = NULL;
        if (routes[i].target == NULL && dladdr1((void *)routes[i].own, &found, (void **)&symbol, RTLD_DL_SYMENT) != 0)
            self.symbol_values[i] = symbol != NULL ? &symbol->st_value : NULL;
    }
    dl_iterate_phdr(withdraw_from, &self);
}
